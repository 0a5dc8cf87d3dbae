#include "driver.h"

#include "views/panes/passes/pass_tree.h"
#include "views/shell/banner.h"
#include "views/tabs/text/text_pane.h"

#include <QDir>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

namespace irscope::test {

RunOptions optionsFor(const QString &file, std::optional<std::string> passes) {
    RunOptions options{.file = file.toStdString(), .passes = std::move(passes)};
    if (!file.endsWith(".irscope"))
        options.givenOptions = {"--target", "--view"};
    return options;
}

QStringList recoveryCopies() {
    return QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/irscope/recovery").entryList({"*.irscope"});
}

void clickItem(QMenu &menu, QAction *action) {
    QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
}

void clickItem(const QAbstractItemView &view, const QModelIndex &index) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
}

void clickItem(const QTreeWidgetItem *item) {
    const QTreeWidget &tree = *item->treeWidget();
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualItemRect(item).center());
}

Driver::Driver(const RunOptions &options) {
    QApplication::setOrganizationName("irscope-test");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch("settings"));
    QSettings().clear();
    window = std::make_unique<MainWindow>();
    window->show();
    activate();
    if (options.givenOptions.contains("--view")) {
        window->showView("text");
        window->document.tracksLocations = false;
    }
    if (!options.file.empty())
        window->open(options);
    settle();
}

void Driver::settle() {
    // Changes reach the views through a chain of queued calls and timers, and may start a layout. So this
    // counts idle turns of the event loop, which a slow machine does not make fewer.
    constexpr int idleTurns = 4;
    for (int turn = 0; turn < idleTurns; ++turn) {
        QTest::qWait(2);
        if (window->isBusy()) {
            QVERIFY(QTest::qWaitFor([this] { return !window->isBusy(); }, 240'000));
            turn = -1;
        }
    }
}

void Driver::activate() {
    window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window.get()));
}

void Driver::press(const QKeySequence &keys) {
    QTest::keySequence(window->focusWidget() ? window->focusWidget() : window.get(), keys);
    settle();
}

void Driver::enter(QWidget *field, const QString &text) {
    if (field->objectName() == "pipelineText")
        showPasses(true);
    field->setFocus();
    QTest::keySequence(field, QKeySequence::SelectAll);
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    settle();
}

void Driver::click(const QString &action) {
    for (QToolButton *button : window->findChildren<QToolButton *>())
        if (button->defaultAction() && button->defaultAction()->objectName() == action &&
            button->isVisible()) {
            QTest::mouseClick(button, Qt::LeftButton);
            settle();
            return;
        }
    QFAIL(qPrintable("no button for " + action));
}

void Driver::answer(const QString &text) {
    QVERIFY(QTest::qWaitFor([] { return QApplication::activeModalWidget() != nullptr; }, 30'000));
    const QWidget *dialog = QApplication::activeModalWidget();
    if (auto *file = dialog->findChild<QLineEdit *>("fileNameEdit")) {
        file->setText(text); // Typing it would open the completer at an unpredictable time.
        QTest::keyClick(file, Qt::Key_Return);
        settle();
    } else {
        enter(dialog->findChild<QLineEdit *>(), text);
    }
    QVERIFY(!QApplication::activeModalWidget());
    activate();
}

void Driver::drag(QWidget *widget, QPoint from, QPoint to) {
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    QTest::mouseMove(widget, (from + to) / 2);
    QTest::mouseMove(widget, to);
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    settle();
}

void Driver::dropFile(QWidget *widget, const QString &path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(widget, &enter);
    QApplication::sendEvent(widget, &drop);
    settle();
}

void Driver::showPasses(bool all) {
    auto *modes = find<QTabBar>("passModes");
    if (modes->currentIndex() == int(all))
        return;
    QTest::mouseClick(modes, Qt::LeftButton, {}, modes->tabRect(all).center());
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QCOMPARE(modes->currentIndex(), int(all));
}

void Driver::chooseInMenu(Workbench::Menu which, QAction *action) {
    QMenu &menu = window->menu(which);
    menu.popup({});
    clickItem(menu, action);
    settle();
    // Without a window manager, the closed menu stays active unless a dialog has opened.
    if (QApplication::activeWindow() == &menu) {
        window->activateWindow();
        QTRY_COMPARE(QApplication::activeWindow(), window.get());
    }
}

void Driver::push(const QString &button) {
    QVERIFY(find<QPushButton>(button)->isEnabled());
    QTest::mouseClick(find<QPushButton>(button), Qt::LeftButton);
}

QString Driver::outcome() {
    for (const QLabel *label : window->findChildren<QLabel *>("outcome"))
        if (label->isVisible())
            return label->text();
    return "no dialog is open";
}

void Driver::chooseInPassMenu(const QString &action) {
    QMenu *menu = find<QToolButton>("passMenu")->menu();
    menu->popup({}); // A click on the button would not return until the menu has closed.
    const QList<QAction *> items = menu->actions();
    const auto item = std::ranges::find(items, action, &QAction::objectName);
    QVERIFY2(item != items.end(), qPrintable(action));
    clickItem(*menu, *item);
    QVERIFY2(menu->isHidden(), qPrintable(action));
    activate();
    settle();
}

QStringList Driver::changes() {
    const QAbstractItemModel &model = *find<QTableView>("steps")->model();
    QStringList rows;
    for (int row = 0; row < model.rowCount(); ++row)
        rows << model.index(row, 0).data(Qt::AccessibleTextRole).toString();
    return rows;
}

QRect Driver::changeRow(const QString &name, int n) {
    showPasses(false);
    auto *list = find<QTableView>("steps");
    for (int row = 0; row < list->model()->rowCount(); ++row)
        if (const QModelIndex index = list->model()->index(row, 0);
            index.data().toString().section(' ', 0, 0) == name && n-- == 0) {
            list->scrollTo(index);
            return list->visualRect(index);
        }
    qFatal("Changes has no %s: %s", qPrintable(name), qPrintable(changes().join(", ")));
}

void Driver::clickChange(const QString &name, Qt::MouseButton button) {
    QTest::mouseClick(find<QTableView>("steps")->viewport(), button, {}, changeRow(name).center());
    settle();
}

void Driver::tickChange(const QString &name, int n) {
    const QRect row = changeRow(name, n);
    QTest::mouseClick(find<QTableView>("steps")->viewport(), Qt::LeftButton, {},
                      {row.left() + 11, row.center().y()});
    settle();
}

QTreeWidgetItem *Driver::pass(const QString &name, int n) {
    showPasses(true);
    auto *tree = find<PassTree>();
    for (QTreeWidgetItemIterator item(tree); *item; ++item)
        if ((*item)->text(0).section('<', 0, 0) == name && n-- == 0) {
            tree->scrollToItem(*item, QAbstractItemView::PositionAtCenter);
            return *item;
        }
    qFatal("the tree has no %s", qPrintable(name));
}

void Driver::tick(QTreeWidgetItem *item) {
    const QRect row = item->treeWidget()->visualItemRect(item);
    QTest::mouseClick(item->treeWidget()->viewport(), Qt::LeftButton, {}, {row.left() + 9, row.center().y()});
    settle();
}

QTableView *Driver::openFunctions() {
    auto *table = find<QTableView>("functions");
    if (table->isVisible())
        return table;
    window->activateWindow(); // Without a window manager, it stays inactive after a dialog.
    if (QTest::qWaitForWindowActive(window.get()))
        press(Qt::CTRL | Qt::Key_P);
    return table;
}

void Driver::chooseFunction(const QString &name) {
    const QTableView *table = openFunctions();
    QVERIFY(table->isVisible());
    enter(find<QLineEdit>("functionFilter"), name);
    QVERIFY2(!table->isVisible(), qPrintable("no function " + name));
    activate();
    // Away from any editor, and from the pass list, where Space ticks.
    if (auto *details = find<QWidget>("details"); details->isVisible())
        details->setFocus();
}

QString Driver::textAfter() {
    const auto *pane = find<TextPane>();
    return QString::fromStdString(
        textOf((pane->isVisible() ? pane->exactComparison() : window->selection.comparison())->after));
}

QString Driver::currentPass() {
    const Trace &trace = window->selection.trace();
    return window->selection.isWholeRun()
               ? "whole run"
               : QString::fromStdString(trace[trace[window->selection.step()].start.pass]);
}

QString Driver::message() {
    return find<Banner>()->message();
}

} // namespace irscope::test
