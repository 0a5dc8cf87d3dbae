#include "views/window/workbench.h"

namespace irscope {

void addBisecting(Workbench &) {}

} // namespace irscope
