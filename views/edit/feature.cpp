#include "views/window/workbench.h"

namespace irscope {

void addEditing(Workbench &) {}

} // namespace irscope
