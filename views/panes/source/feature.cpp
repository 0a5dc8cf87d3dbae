/// Adds the Source pane to the window.
#include "views/panes/source/source_pane.h"
#include "views/shell/document_controller.h"
#include "views/shell/workbench.h"

#include <QKeySequence>

namespace irscope {

void addSource(Workbench &workbench) {
    auto *pane = new SourcePane(workbench.document, workbench.selection, workbench.appearance);
    pane->documentFile = [&workbench] { return workbench.documents().file(); };
    workbench.waitFor([pane] { return pane->isBusy(); });
    workbench.addPane("sourcePane", QObject::tr("Source"), Workbench::DockArea::Below, pane,
                      QObject::tr("Show the &source"), Qt::CTRL | Qt::Key_U);
}

} // namespace irscope
