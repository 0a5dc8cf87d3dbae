#include "views/bisect/bisect_dialog.h"
#include "views/bisect/report_dialog.h"
#include "views/window/workbench.h"

#include <QAction>
#include <QMenu>

namespace irscope {
namespace {

/// There is one of each, made when it is first wanted. It keeps its results while it is closed.
template <class Dialog>
Dialog &dialogOf(Workbench &bench) {
    auto *dialog = bench.frame().findChild<Dialog *>();
    return dialog ? *dialog : *new Dialog(bench);
}

} // namespace

void addBisecting(Workbench &bench) {
    const auto add = [&](const char *name, const QString &title, const QString &tip, auto open) {
        QAction *action = bench.menu(Workbench::Menu::Investigate).addAction(title, &bench.owner(), open);
        action->setObjectName(name);
        action->setToolTip(tip);
        bench.requireInput(action, true);
    };
    add("bisect", QObject::tr("Which pass &breaks it?…"),
        QObject::tr("Find the first step after which a command of yours fails"),
        [&bench] { dialogOf<BisectDialog>(bench).present(); });
    add("report", QObject::tr("Save a bug &report…"),
        QObject::tr("Save the code before a step, and a command that reproduces the step"),
        [&bench] { dialogOf<ReportDialog>(bench).present(); });
}

} // namespace irscope
