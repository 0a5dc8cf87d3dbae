#include "views/shell/workbench.h"
#include "views/tools/bisect/bisect_dialog.h"
#include "views/tools/bisect/report_dialog.h"
#include "views/widgets/widgets.h"

#include <QMenu>
#include <QPointer>

namespace irscope {
namespace {

/// Makes `action` show a dialog, which is created on first use and keeps its results when it is closed.
template <class Dialog>
void presentOn(QAction *action, Workbench &workbench, auto... arguments) {
    QObject::connect(action, &QAction::triggered, &workbench.owner(),
                     [&workbench, arguments..., dialog = QPointer<Dialog>()]() mutable {
                         if (!dialog)
                             dialog = new Dialog(workbench, arguments...);
                         dialog->present();
                     });
}

} // namespace

void addBisecting(Workbench &workbench) {
    const auto add = [&](const char *name, const QString &title, const QString &tip) {
        QAction *action = named(name, workbench.menu(Workbench::Menu::Investigate).addAction(title));
        action->setToolTip(tip);
        workbench.requireInput(action, Capability::Export);
        return action;
    };
    QAction *bisect = add("bisect", QObject::tr("Which pass &breaks it?…"),
                          QObject::tr("Find the first step after which a command of yours fails"));
    QAction *report = add("report", QObject::tr("Save a bug &report…"),
                          QObject::tr("Save the code before a step, and a command that reproduces the step"));
    presentOn<BisectDialog>(bisect, workbench, report);
    presentOn<ReportDialog>(report, workbench);
}

} // namespace irscope
