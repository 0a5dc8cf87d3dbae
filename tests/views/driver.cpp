#include "driver.h"

#include "views/panes/pipeline/pass_tree.h"
#include "views/shell/banner.h"
#include "views/tabs/text/text_pane.h"

#include <QDialog>
#include <QLineEdit>
#include <QSettings>
#include <QToolButton>

namespace irscope::test {

RunOptions optionsFor(const QString &file, std::optional<std::string> passes) {
    return {.file = file.toStdString(), .passes = std::move(passes)};
}

Driver::Driver(const RunOptions &options) {
    QApplication::setOrganizationName("irscope-test");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch("settings"));
    QSettings().clear();
    window = std::make_unique<MainWindow>();
    window->show();
    window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window.get()));
    if (!options.file.empty())
        window->open(options);
    settle();
}

void Driver::settle() {
    // News reaches the views through a chain of queued calls and timers, and may set off a layout. So this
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

void Driver::press(const QKeySequence &keys) {
    QTest::keySequence(window->focusWidget() ? window->focusWidget() : window.get(), keys);
    settle();
}

void Driver::enter(QWidget *field, const QString &text) {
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
        file->setText(text); // Typing it would bring up completions, at a time of their own choosing.
        QTest::keyClick(file, Qt::Key_Return);
        settle();
    } else {
        enter(dialog->findChild<QLineEdit *>(), text);
    }
    QVERIFY(!QApplication::activeModalWidget());
    window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window.get()));
}

void Driver::drag(QWidget *widget, QPoint from, QPoint to) {
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    QTest::mouseMove(widget, (from + to) / 2);
    QTest::mouseMove(widget, to);
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    settle();
}

QTreeWidgetItem *Driver::pass(const QString &name, int n) {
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

void Driver::chooseFunction(const QString &name) {
    enter(find<QLineEdit>("functionFilter"), name);
    find<QWidget>("stepsPane")->findChild<QWidget *>("steps")->setFocus();
}

QString Driver::textAfter() {
    return QString::fromStdString(textOf(find<TextPane>()->textLayout().comparison()->after));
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
