#include "views/edit/isolation.h"

#include "views/common/widgets.h"
#include "views/window/workbench.h"

#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QToolButton>

namespace irscope {
namespace {

void isolateSelected(Workbench &bench) {
    const Trace &trace = bench.selection.trace();
    const Version *version = trace.versionAt(bench.selection.function(), StepIndex::Input);
    if (bench.document.input().language() != Language::Llvm) {
        bench.showError(QObject::tr("only a function of LLVM IR can be isolated"));
    } else if (!version || version->kind != Version::Kind::Function) {
        bench.showError(QObject::tr("select a function that the input defines, to isolate it"));
    } else {
        const std::string name = trace.nameAt(version->id, StepIndex::Input);
        bench.document.edit(QObject::tr("Isolate %1").arg(displayed(name)),
                            [&](Settings &settings) { settings.isolation = {.function = name}; });
    }
}

} // namespace

void addIsolation(Workbench &bench) {
    const auto bringBack = [&bench] {
        bench.document.edit(QObject::tr("Bring back the whole module"),
                            [](Settings &settings) { settings.isolation = {}; });
    };
    auto *action = new QAction(&bench.owner());
    action->setObjectName("isolate");
    action->setShortcut(Qt::SHIFT | Qt::Key_F4);
    action->setToolTip(QObject::tr("Run just the selected function and what it needs, which is quicker"));
    QObject::connect(action, &QAction::triggered, action, [&bench, bringBack] {
        if (bench.document.settings().isolation.function.empty())
            isolateSelected(bench);
        else
            bringBack();
    });
    bench.requireInput(action, true);
    bench.menu(Workbench::Menu::Investigate).addAction(action);

    auto *notice = new QToolButton;
    notice->setObjectName("isolationNotice");
    notice->setFocusPolicy(Qt::NoFocus);
    QObject::connect(notice, &QToolButton::clicked, action, bringBack);
    dynamic_cast<QMainWindow &>(bench.frame()).menuBar()->setCornerWidget(notice);

    const auto refresh = [&bench, action, notice] {
        const QString name = displayed(bench.document.settings().isolation.function);
        action->setText(name.isEmpty() ? QObject::tr("&Isolate function")
                                       : QObject::tr("Bring back the &whole module"));
        notice->hide(); // The menu bar makes room only when it is shown.
        notice->setText(
            QObject::tr("%1 is isolated: results may differ  ✕")
                .arg(notice->fontMetrics().elidedText(name, Qt::ElideMiddle, 200).replace("&", "&&")));
        notice->setToolTip(plainTooltip(
            QObject::tr("Passes see only %1 and what it needs. Click to bring back the whole module.")
                .arg(name)));
        notice->setVisible(!name.isEmpty());
    };
    QObject::connect(&bench.document, &Document::settingsChanged, action, refresh);
    refresh();
}

} // namespace irscope
