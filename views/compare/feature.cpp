#include "views/compare/comparing.h"
#include "views/window/workbench.h"

namespace irscope {

void addComparing(Workbench &workbench) {
    (new BaselineController(workbench))->setParent(&workbench.owner());
}

} // namespace irscope
