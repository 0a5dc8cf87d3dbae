/// Works the real window with key and mouse events, as a user would.
#pragma once

#include "support/programs.h"
#include "views/shell/main_window.h"

#include <QApplication>
#include <QTest>

class QAbstractItemView;
class QModelIndex;
class QTableView;
class QTreeWidgetItem;

namespace irscope::test {

class Driver {
public:
    /// The window gets empty settings. Without a file it shows the welcome page.
    explicit Driver(const RunOptions &options = {});

    /// Waits until nothing is under way, and fails the test if that takes minutes.
    void settle();

    template <class Widget>
    Widget *find(const QString &name = {}) {
        auto *widget = window->findChild<Widget *>(name);
        if (!widget)
            qFatal("the window has no %s named %s", Widget::staticMetaObject.className(), qPrintable(name));
        return widget;
    }

    /// Makes the window active. Without a window manager, it stays inactive after a dialog or a menu.
    void activate();

    /// Sends keys to the widget that has the focus.
    void press(const QKeySequence &keys);
    /// Replaces a field's text, and presses Enter.
    void enter(QWidget *field, const QString &text);
    /// Clicks the button of an action.
    void click(const QString &action);
    /// Clicks an item of the menu bar's menus, by its action or the action's name.
    void chooseInMenu(Workbench::Menu which, QAction *action);
    void chooseInMenu(Workbench::Menu which, const QString &action) {
        chooseInMenu(which, find<QAction>(action));
    }
    /// Clicks a push button, and does not wait.
    void push(const QString &button);
    /// Answers the dialog that is open, or about to be, with a text or a file's path.
    void answer(const QString &text);
    void drag(QWidget *widget, QPoint from, QPoint to);
    void dropFile(QWidget *widget, const QString &path);

    /// Clicks Changes or All above the pass list, unless that mode is shown already.
    void showPasses(bool all);
    /// Chooses an action in the menu below the pass list.
    void chooseInPassMenu(const QString &action);
    /// The rows of Changes, each as its name and effect.
    QStringList changes();
    /// The place in the viewport of the n-th row of Changes for that pass, scrolled into view.
    QRect changeRow(const QString &name, int n = 0);
    /// Clicks the name in the first such row.
    void clickChange(const QString &name, Qt::MouseButton button = Qt::LeftButton);
    /// Clicks the check box of such a row.
    void tickChange(const QString &name, int n = 0);
    /// The n-th row of that name under All, scrolled into view.
    QTreeWidgetItem *pass(const QString &name, int n = 0);
    void tick(QTreeWidgetItem *item);
    /// Opens the list of functions, which stays open.
    QTableView *openFunctions();
    void chooseFunction(const QString &name);

    /// The selected function after the selected step, as the Diff tab has it, or would have it if it is
    /// hidden.
    QString textAfter();
    QString currentPass();
    QString message();
    /// The bold sentence of the open dialog for a check, a bisection or a report.
    QString outcome();

    std::unique_ptr<MainWindow> window;
};

/// Returns the names of the recovery copies under XDG_DATA_HOME.
QStringList recoveryCopies();

/// Clicks the item of a menu that is open.
void clickItem(QMenu &menu, QAction *action);
/// Clicks the middle of a row or cell.
void clickItem(const QAbstractItemView &view, const QModelIndex &index);
void clickItem(const QTreeWidgetItem *item);

/// Opens source as it does IR: on the Diff tab, without generating code and without added locations.
RunOptions optionsFor(const QString &file, std::optional<std::string> passes = std::nullopt);

} // namespace irscope::test
