#include "views/window/workbench.h"

namespace irscope {

void addSource(Workbench &) {}

} // namespace irscope
