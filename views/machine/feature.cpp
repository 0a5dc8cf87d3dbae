#include "views/window/workbench.h"

namespace irscope {

void addCodeGeneration(Workbench &) {}

} // namespace irscope
