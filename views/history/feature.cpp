/// Puts the History pane and the search of all steps into the window.
#include "views/history/history_pane.h"
#include "views/history/search_pane.h"
#include "views/text/text_pane.h"
#include "views/window/workbench.h"

#include <QMenu>

namespace irscope {

void addHistory(Workbench &bench) {
    QMenu &menu = bench.menu(Workbench::Menu::Investigate);

    auto *history = new HistoryPane(bench.selection, bench.appearance);
    bench.addPane("historyPane", QObject::tr("History"), Workbench::Place::Side, history);
    QAction *tell = menu.addAction(QObject::tr("&History of this value"), Qt::CTRL | Qt::Key_H, history,
                                   [&bench] { bench.showPane("historyPane"); });
    bench.requireInput(tell, false);
    bench.frame().findChild<TextPane *>()->addAction(tell);

    auto *search = new SearchPane(bench.document, bench.selection, bench.appearance);
    bench.addPane("searchPane", QObject::tr("Search all steps"), Workbench::Place::Below, search);
    bench.requireInput(menu.addAction(QObject::tr("Search &all steps"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                                      search,
                                      [&bench, search] {
                                          bench.showPane("searchPane");
                                          search->startTyping();
                                      }),
                       false);
    bench.waitFor([search] { return search->isBusy(); });
}

} // namespace irscope
