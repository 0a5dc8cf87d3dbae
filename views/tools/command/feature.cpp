/// Adds the command bar to the toolbar, for inputs that have a compiler.
#include "views/shell/workbench.h"
#include "views/tools/command/command_bar.h"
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

    const auto update = [&document, slot, focus] {
        slot->setVisible(document.input().isSource());
        focus->setEnabled(document.input().isSource());
        focus->setStatusTip(document.whyNot(Capability::Rerun));
    };
    QObject::connect(&document, &Document::settingsChanged, bar, update);
    update();
}

} // namespace irscope
