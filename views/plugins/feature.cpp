#include "views/window/workbench.h"

namespace irscope {

void addPlugins(Workbench &) {}

} // namespace irscope
