#include "views/window/workbench.h"

namespace irscope {

void addHistory(Workbench &) {}

} // namespace irscope
