/// Adds the command bar to the toolbar, for inputs that have a compiler.
#include "toolchain/commands/command_files.h"
#include "views/shell/workbench.h"
#include "views/tools/command/command_bar.h"
#include "views/tools/command/compiler_menu.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"

#include <QMenu>
#include <QToolBar>

namespace irscope {

void addCommandBar(Workbench &workbench) {
    Document &document = workbench.document;
    auto *bar = named("commandBar", new CommandBar(document));
    QToolBar &toolbar = workbench.toolbar();
    const QList<QAction *> items = toolbar.actions();
    QAction *slot = toolbar.insertWidget(*std::next(std::ranges::find_if(items, &QAction::isSeparator)), bar);
    QObject::connect(bar, &CommandBar::editingFinished, bar, [&] { workbench.currentView().setFocus(); });
    QObject::connect(bar, &CommandBar::failed, bar, [&](const QString &why) { workbench.showError(why); });
    QObject::connect(bar, &CommandBar::commandCopied, bar,
                     [&] { workbench.showStatus(QObject::tr("Copied the command.")); });
    QAction *focus =
        named("compilerFlags", workbench.menu(Workbench::Menu::Pipeline)
                                   .addAction(QObject::tr("Compiler &flags"), bar, &CommandBar::focusFlags));

    // Queued, so that the run's own message is shown by then.
    QObject::connect(
        &document, &Document::finished, bar,
        [&workbench, bar] {
            const std::string compiler = compilerOf(workbench.document);
            if (!compiler.empty() &&
                findProgram(compiler, workbench.document.settings().directory, qgetenv("PATH").toStdString())
                    .empty())
                workbench.offerRemedy(QObject::tr("Choose another compiler"),
                                      [bar] { bar->offerCompilers(); });
        },
        Qt::QueuedConnection);

    const auto update = [&document, slot, focus] {
        const bool hasCompiler = document.input().isSource() || document.input().isMlir();
        slot->setVisible(hasCompiler);
        focus->setEnabled(hasCompiler);
        focus->setStatusTip(document.whyNot(Capability::Rerun));
    };
    QObject::connect(&document, &Document::settingsChanged, bar, update);
    update();
}

} // namespace irscope
