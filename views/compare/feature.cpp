#include "views/window/workbench.h"

namespace irscope {

void addComparing(Workbench &) {}

} // namespace irscope
