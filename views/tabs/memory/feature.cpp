#include "views/shell/workbench.h"
#include "views/tabs/memory/memory_view.h"

namespace irscope {

void addMemory(Workbench &workbench) {
    auto *view = new MemoryView(workbench.document, workbench.selection, workbench.appearance);
    workbench.addView(view, "memory", MemoryView::tr("Memory"));
    QObject::connect(view, &MemoryView::showTextRequested, &workbench.owner(),
                     [&workbench] { workbench.showView("text"); });
}

} // namespace irscope
