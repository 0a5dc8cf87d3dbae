/// Adds the action that runs the pipeline on the selected function only, and a menu bar button to undo it.
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QToolButton>

namespace irscope {
namespace {

void isolateSelected(Workbench &workbench) {
    const Trace &trace = workbench.selection.trace();
    const Version *version = trace.versionAt(workbench.selection.function(), StepIndex::Input);
    if (workbench.document.input().language() != Language::Llvm) {
        workbench.showError(QObject::tr("only a function of LLVM IR can be isolated"));
    } else if (!version || version->kind != Version::Kind::Function) {
        workbench.showError(QObject::tr("select a function that the input defines, to isolate it"));
    } else {
        const std::string name = trace.nameAt(version->id, StepIndex::Input);
        workbench.document.edit(QObject::tr("Isolate %1").arg(workbench.appearance.nameOf(name)),
                                [&](Settings &settings) { settings.isolation = {.function = name}; });
    }
}

} // namespace

void addIsolation(Workbench &workbench) {
    const auto bringBack = [&workbench] {
        workbench.document.edit(QObject::tr("Bring back the whole module"),
                                [](Settings &settings) { settings.isolation = {}; });
    };
    auto *action = named("isolate", new QAction(&workbench.owner()));
    action->setShortcut(Qt::SHIFT | Qt::Key_F4);
    action->setToolTip(QObject::tr("Run just the selected function and what it needs, which is quicker"));
    QObject::connect(action, &QAction::triggered, action, [&workbench, bringBack] {
        if (workbench.document.settings().isolation.function.empty())
            isolateSelected(workbench);
        else
            bringBack();
    });
    workbench.requireInput(action, Capability::Edit);
    workbench.menu(Workbench::Menu::Investigate).addAction(action);

    auto *notice = named("isolationNotice", new QToolButton);
    notice->setFocusPolicy(Qt::NoFocus);
    QObject::connect(notice, &QToolButton::clicked, action, bringBack);
    dynamic_cast<QMainWindow &>(workbench.frame()).menuBar()->setCornerWidget(notice);

    const auto refresh = [&workbench, action, notice] {
        const QString name = workbench.appearance.nameOf(workbench.document.settings().isolation.function);
        action->setText(name.isEmpty() ? QObject::tr("&Isolate function")
                                       : QObject::tr("Bring back the &whole module"));
        notice->hide(); // The menu bar resizes its corner widget only when that is shown.
        notice->setText(
            QObject::tr("%1 is isolated: results may differ  ✕")
                .arg(plainMenuText(notice->fontMetrics().elidedText(name, Qt::ElideMiddle, 200))));
        notice->setToolTip(plainTooltip(
            QObject::tr("Passes see only %1 and what it needs. Click to bring back the whole module.")
                .arg(name)));
        notice->setVisible(!name.isEmpty());
    };
    QObject::connect(&workbench.document, &Document::settingsChanged, action, refresh);
    refresh();
}

} // namespace irscope
