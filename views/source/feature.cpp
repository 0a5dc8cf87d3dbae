/// Puts the source pane into the window.
#include "views/documents/documents.h"
#include "views/source/source_pane.h"
#include "views/window/workbench.h"

#include <QMenu>

namespace irscope {

void addSource(Workbench &bench) {
    auto *pane = new SourcePane(bench.document, bench.selection, bench.appearance);
    pane->documentFile = [&bench] { return Documents::of(bench).file(); };
    bench.addPane("sourcePane", QObject::tr("Source"), Workbench::Place::Below, pane);
    QAction *action = bench.menu(Workbench::Menu::Investigate)
                          .addAction(QObject::tr("Show the &source"), Qt::CTRL | Qt::Key_U, pane,
                                     [&bench] { bench.showPane("sourcePane"); });
    bench.requireInput(action, false);
}

} // namespace irscope
