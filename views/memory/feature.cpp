#include "views/memory/memory_view.h"
#include "views/window/workbench.h"

namespace irscope {

void addMemory(Workbench &bench) {
    auto *view = new MemoryView(bench.document, bench.selection, bench.appearance);
    bench.addView(view, "memory", MemoryView::tr("Memory"));
    QObject::connect(view, &MemoryView::textWanted, &bench.owner(), [&bench] { bench.showView("text"); });
}

} // namespace irscope
