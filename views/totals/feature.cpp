#include "views/window/workbench.h"

namespace irscope {

void addPassTable(Workbench &) {}

} // namespace irscope
