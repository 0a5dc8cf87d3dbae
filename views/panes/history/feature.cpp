/// Adds the History page and the "Search all steps" pane to the window.
#include "views/panes/history/history_pane.h"
#include "views/panes/history/search_pane.h"
#include "views/shell/workbench.h"
#include "views/widgets/view.h"

#include <QAction>

namespace irscope {

void addHistory(Workbench &workbench) {
    auto *history = new HistoryPane(workbench.selection, workbench.appearance);
    QAction *showHistory =
        workbench.addPane("historyPane", QObject::tr("History"), Workbench::DockArea::Side, history,
                          QObject::tr("&History of this value"), Qt::CTRL | Qt::Key_H);
    for (const ViewKind kind : {ViewKind::Result, ViewKind::Text})
        workbench.view(kind).addContextAction(showHistory);

    auto *search = new SearchPane(workbench.document, workbench.selection, workbench.appearance);
    const QAction *showSearch =
        workbench.addPane("searchPane", QObject::tr("Search all steps"), Workbench::DockArea::Below, search,
                          QObject::tr("Search &all steps"), Qt::CTRL | Qt::SHIFT | Qt::Key_F);
    QObject::connect(showSearch, &QAction::triggered, search, &SearchPane::startTyping);
    workbench.waitFor([search] { return search->isBusy(); });
}

} // namespace irscope
