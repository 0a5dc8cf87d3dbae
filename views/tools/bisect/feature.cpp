#include "views/shell/workbench.h"
#include "views/tools/bisect/bisect_dialog.h"
#include "views/tools/bisect/report_dialog.h"

#include <QAction>
#include <QMenu>

namespace irscope {
namespace {

/// Returns the window's only instance of a dialog, created on first use. It keeps its results when closed.
template <class Dialog>
Dialog &dialogOf(Workbench &workbench) {
    auto *dialog = workbench.frame().findChild<Dialog *>();
    return dialog ? *dialog : *new Dialog(workbench);
}

} // namespace

void addBisecting(Workbench &workbench) {
    const auto add = [&](const char *name, const QString &title, const QString &tip, auto open) {
        QAction *action =
            workbench.menu(Workbench::Menu::Investigate).addAction(title, &workbench.owner(), open);
        action->setObjectName(name);
        action->setToolTip(tip);
        workbench.requireInput(action, true);
    };
    add("bisect", QObject::tr("Which pass &breaks it?…"),
        QObject::tr("Find the first step after which a command of yours fails"),
        [&workbench] { dialogOf<BisectDialog>(workbench).present(); });
    add("report", QObject::tr("Save a bug &report…"),
        QObject::tr("Save the code before a step, and a command that reproduces the step"),
        [&workbench] { dialogOf<ReportDialog>(workbench).present(); });
}

} // namespace irscope
