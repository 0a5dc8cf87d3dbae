#include "views/window/workbench.h"

namespace irscope {

void addMemory(Workbench &) {}

} // namespace irscope
