/// Adds the History pane and the "Search all steps" pane to the window.
#include "views/panes/history/history_pane.h"
#include "views/panes/history/search_pane.h"
#include "views/shell/workbench.h"
#include "views/widgets/view.h"

#include <QMenu>

namespace irscope {

void addHistory(Workbench &workbench) {
    QMenu &menu = workbench.menu(Workbench::Menu::Investigate);

    auto *history = new HistoryPane(workbench.selection, workbench.appearance);
    workbench.addPane("historyPane", QObject::tr("History"), Workbench::DockArea::Side, history);
    QAction *tell = menu.addAction(QObject::tr("&History of this value"), Qt::CTRL | Qt::Key_H, history,
                                   [&workbench] { workbench.showPane("historyPane"); });
    workbench.requireInput(tell);
    workbench.view(ViewKind::Text).addContextAction(tell);

    auto *search = new SearchPane(workbench.document, workbench.selection, workbench.appearance);
    workbench.addPane("searchPane", QObject::tr("Search all steps"), Workbench::DockArea::Below, search);
    workbench.requireInput(menu.addAction(QObject::tr("Search &all steps"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                                          search, [&workbench, search] {
                                              workbench.showPane("searchPane");
                                              search->startTyping();
                                          }));
    workbench.waitFor([search] { return search->isBusy(); });
}

} // namespace irscope
