#include "views/shell/workbench.h"
#include "views/tools/compare/baseline_controller.h"

namespace irscope {

void addComparing(Workbench &workbench) {
    (new BaselineController(workbench))->setParent(&workbench.owner());
}

} // namespace irscope
