/// Adds the command bar as a second row of the toolbar, for inputs that have a compiler.
#include "views/shell/workbench.h"
#include "views/tools/command/command_bar.h"
#include "views/widgets/view.h"
#include "views/widgets/widgets.h"

#include <QMainWindow>
#include <QMenu>
#include <QToolBar>

namespace irscope {

void addCommandBar(Workbench &workbench) {
    Document &document = workbench.document;
    auto &window = dynamic_cast<QMainWindow &>(workbench.frame());
    window.addToolBarBreak();
    QToolBar *row = named("commandBar", window.addToolBar(QObject::tr("Compiler")));
    row->setMovable(false);
    row->toggleViewAction()->setVisible(false);
    auto *bar = new CommandBar(document);
    row->addWidget(bar);
    QObject::connect(bar, &CommandBar::editingFinished, bar, [&] { workbench.currentView().setFocus(); });
    QObject::connect(bar, &CommandBar::failed, bar, [&](const QString &why) { workbench.showError(why); });
    QObject::connect(bar, &CommandBar::commandCopied, bar,
                     [&] { workbench.showStatus(QObject::tr("Copied the command.")); });
    QAction *focus =
        named("compilerFlags", workbench.menu(Workbench::Menu::Pipeline)
                                   .addAction(QObject::tr("Compiler &flags"), bar, &CommandBar::focusFlags));

    const auto update = [&workbench, &document, row, focus] {
        row->setVisible(document.input().isSource() && !workbench.appearance.isPresenting());
        focus->setEnabled(document.input().isSource());
        focus->setStatusTip(document.whyNot(Capability::Rerun));
    };
    QObject::connect(&document, &Document::settingsChanged, row, update);
    // A layout that is restored may have been saved with another input.
    QObject::connect(row, &QToolBar::visibilityChanged, row, update, Qt::QueuedConnection);
    QObject::connect(&workbench.appearance, &Appearance::changed, row, update, Qt::QueuedConnection);
    update();
}

} // namespace irscope
