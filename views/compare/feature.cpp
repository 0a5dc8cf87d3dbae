#include "views/compare/comparing.h"
#include "views/window/workbench.h"

namespace irscope {

void addComparing(Workbench &bench) {
    (new Comparing(bench))->setParent(&bench.owner());
}

} // namespace irscope
