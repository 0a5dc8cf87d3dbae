#include "views/shell/commands.h"

#include "views/widgets/editor/source_editor.h"

#include <QComboBox>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>
#include <QWidgetAction>

namespace irscope {
namespace {

QString withoutMnemonic(QString text) {
    static const QRegularExpression marked("&(.)");
    return text.replace(marked, "\\1");
}

class CommandCollector {
public:
    /// Adds the commands of `actions` and their submenus. Each command calls `prepare` before it runs.
    void
    add(const QString &group, const QList<QAction *> &actions, const std::function<void()> &prepare = [] {}) {
        for (QAction *action : actions) {
            const auto *holder = qobject_cast<QWidgetAction *>(action);
            // An action with a shortcut is listed even while it is hidden.
            if (action->isSeparator() || (!action->isVisible() && action->shortcut().isEmpty()) ||
                !seen_.insert(action).second)
                continue;
            if (QMenu *menu = QMenu::menuInAction(action)) {
                emit menu->aboutToShow(); // Some menus are filled only by this signal.
                const QString title = withoutMnemonic(action->text());
                if (action->isEnabled())
                    add(group.isEmpty() ? title : group + " › " + title, menu->actions(), prepare);
            } else if (holder) {
                addWidget(group, holder->defaultWidget(), prepare);
            } else {
                addAction(group, *action, prepare);
            }
        }
    }

    std::vector<WindowCommand> commands;

private:
    void addAction(const QString &group, QAction &action, const std::function<void()> &prepare) {
        commands.push_back({group, withoutMnemonic(action.text()),
                            action.shortcut().toString(QKeySequence::NativeText), action.isEnabled(),
                            action.isChecked(), [prepare, action = QPointer(&action)] {
                                prepare();
                                if (action)
                                    action->trigger();
                            }});
    }

    void addWidget(const QString &group, QWidget *widget, const std::function<void()> &prepare) {
        if (const auto *button = qobject_cast<QToolButton *>(widget); button && button->menu())
            add(group + " › " + button->text(), button->menu()->actions(), prepare);
        auto *box = qobject_cast<QComboBox *>(widget);
        for (int i = 0; box && i < box->count(); ++i) {
            const QString text = box->itemText(i);
            commands.push_back(
                {group.isEmpty() ? box->accessibleName() : group + " › " + box->accessibleName(),
                 text.isEmpty() ? QObject::tr("Default") : text,
                 {},
                 box->isEnabled(),
                 text == box->currentText(),
                 [prepare, box = QPointer(box), text] {
                     prepare();
                     if (const int index = box ? box->findText(text) : -1; index >= 0) {
                         box->setCurrentIndex(index);
                         emit box->activated(index);
                         emit box->textActivated(text);
                     }
                 }});
        }
    }

    std::set<const QAction *> seen_;
};

} // namespace

std::vector<WindowCommand> commandsOf(const QMainWindow &window) {
    CommandCollector collector;
    collector.add({}, window.menuBar()->actions());
    for (const QToolBar *bar : window.findChildren<QToolBar *>(Qt::FindDirectChildrenOnly))
        collector.add({}, bar->actions());
    for (const QDockWidget *pane : window.findChildren<QDockWidget *>(Qt::FindDirectChildrenOnly))
        for (const QToolBar *bar : pane->findChildren<QToolBar *>())
            collector.add({}, bar->actions());
    for (QTabWidget *tabs : window.centralWidget()->findChildren<QTabWidget *>())
        for (int i = 0; i < tabs->count(); ++i) {
            const auto show = [tabs, i] { tabs->setCurrentIndex(i); };
            for (const QToolBar *bar : tabs->widget(i)->findChildren<QToolBar *>())
                collector.add(tabs->tabText(i), bar->actions(), show);
            collector.add(tabs->tabText(i), tabs->widget(i)->actions(), show);
            if (const auto *editor = tabs->widget(i)->findChild<SourceEditor *>("source"))
                collector.add(QObject::tr("Editor"), editor->commands(), show);
        }
    return std::move(collector.commands);
}

} // namespace irscope
