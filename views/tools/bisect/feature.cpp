/// Adds the actions that check behaviour, bisect the steps and save a bug report.
#include "views/shell/workbench.h"
#include "views/tools/bisect/bisect_dialog.h"
#include "views/tools/bisect/check_dialog.h"
#include "views/tools/bisect/report_dialog.h"
#include "views/widgets/widgets.h"

#include <QMenu>
#include <QPointer>

namespace irscope {
namespace {

/// Returns a function that shows a dialog, which is created on first use and keeps its results when it is
/// closed.
template <class Dialog>
auto presenterOf(Workbench &workbench, const auto &...arguments) {
    return [&workbench, arguments..., dialog = std::make_shared<QPointer<Dialog>>()](auto... given) {
        if (!*dialog)
            *dialog = new Dialog(workbench, arguments...);
        (*dialog)->present(std::move(given)...);
    };
}

} // namespace

void addBisecting(Workbench &workbench) {
    const auto add = [&](const char *name, const QString &title, const QString &tip, const auto &present) {
        QAction *action = named(name, workbench.menu(Workbench::Menu::Investigate).addAction(title));
        action->setToolTip(tip);
        workbench.requireInput(action, Capability::Export);
        QObject::connect(action, &QAction::triggered, &workbench.owner(), [present] { present(); });
        return action;
    };
    const auto report = presenterOf<ReportDialog>(workbench);
    add("check", QObject::tr("Check beha&viour"),
        QObject::tr("Run the code, find the step that changes what it does, and say whose fault that is"),
        presenterOf<CheckDialog>(workbench, report))
        ->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
    add("bisect", QObject::tr("Which pass &breaks it?…"),
        QObject::tr("Find the first step after which a command of yours fails"),
        presenterOf<BisectDialog>(workbench, report));
    add("report", QObject::tr("Save a bug &report…"),
        QObject::tr("Save the code before a step, and a command that reproduces the step"), report);
}

} // namespace irscope
