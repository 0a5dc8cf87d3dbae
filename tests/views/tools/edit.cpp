/// Editing and isolating a function, through the real window.
#include "driver.h"

#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTextBlock>
#include <QToolButton>

using namespace irscope;
using namespace irscope::test;

namespace {

RunOptions twoFunctions() {
    return optionsFor(writeScratch("two.ll", R"(define i32 @f(i32 %x) {
  %dead = mul i32 %x, 3
  %sum = add i32 %x, 7
  ret i32 %sum
}
define i32 @g() {
  ret i32 3
}
)"),
                      "dce,instsimplify");
}

QPlainTextEdit *openEditor(Driver &user) {
    user.press(Qt::Key_F4);
    return user.find<QPlainTextEdit>("editText");
}

void retype(QPlainTextEdit *editor, const QString &old, const QString &text) {
    editor->moveCursor(QTextCursor::Start);
    QVERIFY(editor->find(old));
    QTest::keyClicks(editor, text);
}

void push(Driver &user, const char *button) {
    user.push(button);
    user.settle();
}

void goToDce(Driver &user) {
    user.chooseFunction("f");
    user.press(Qt::Key_Home);
    user.press(Qt::Key_Down);
    QCOMPARE(user.currentPass(), "dce");
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void anEditIsCheckedTakenReopenedUndoneAndRemoved() {
        Driver user(twoFunctions());
        goToDce(user);
        QPlainTextEdit *editor = openEditor(user);
        retype(editor, "%x, 7", "%y, 0");
        user.settle();
        QVERIFY(editor->window() == user.window.get() && editor->hasFocus());
        QCOMPARE(editor->findChild<QLabel *>("editorProblem")->text(),
                 "Error in line 2: use of undefined value '%y'");
        push(user, "applyEdit");
        QCOMPARE(editor->textCursor().blockNumber(), 1);
        QCOMPARE(editor->textCursor().positionInBlock(), 17);
        QVERIFY(editor->isVisible() && user.window->document.settings().edits.empty());

        retype(editor, "%y", "%x");
        QTest::keyClick(editor, Qt::Key_Return, Qt::ControlModifier);
        user.settle();
        QCOMPARE(user.currentPass(), "edit");
        QVERIFY(user.textAfter().contains("add i32 %x, 0"));

        retype(openEditor(user), "%x, 0", "40, 2");
        push(user, "applyEdit");
        QCOMPARE(user.window->document.settings().edits.size(), 1);
        user.press(Qt::Key_Down);
        QVERIFY(user.textAfter().contains("ret i32 42"));
        user.press(QKeySequence::Undo);
        QVERIFY(user.textAfter().contains("ret i32 %x"));

        user.press(Qt::Key_Up);
        openEditor(user);
        push(user, "removeEdit");
        QVERIFY(user.window->document.settings().edits.empty());
        user.press(Qt::Key_End);
        QVERIFY(user.textAfter().contains("add i32 %x, 7"));
    }

    void closingKeepsTheText() {
        Driver user(twoFunctions());
        goToDce(user);
        QPlainTextEdit *editor = openEditor(user);
        retype(editor, "7", "half done");
        QTest::keyClick(editor, Qt::Key_Escape);
        QVERIFY(!editor->isVisible());
        editor = openEditor(user);
        QVERIFY(editor->isVisible() && editor->toPlainText().contains("half done"));
        push(user, "revertEdit");
        QVERIFY(editor->toPlainText().contains("%x, 7"));
        QTest::keySequence(editor, QKeySequence::Undo);
        QVERIFY(editor->toPlainText().contains("half done"));
    }

    void anEditWithoutItsStepIsWarnedOfAndStillWithinReach() {
        Driver user(twoFunctions());
        goToDce(user);
        retype(openEditor(user), "7", "8");
        push(user, "applyEdit");
        user.tick(user.pass("dce"));
        QVERIFY2(user.message().contains("dce on f, no longer occurs"), qPrintable(user.message()));
        user.find<QMenu>("edits")->actions().at(0)->trigger();
        QVERIFY(user.find<QPlainTextEdit>("editText")->toPlainText().contains("%x, 8"));
        push(user, "applyEdit");
        QVERIFY(user.find<QLabel>("editMessage")->text().contains("no longer has the step"));
        push(user, "removeEdit");
        QCOMPARE(user.message(), "");
    }

    void isolationIsOneKeyAndOneClickBack() {
        Driver user(twoFunctions());
        user.chooseFunction("g");
        user.press(Qt::SHIFT | Qt::Key_F4);
        QCOMPARE(user.window->selection.trace().functions().size(), 1);
        QVERIFY(user.textAfter().contains("@g"));
        auto *notice = user.find<QToolButton>("isolationNotice");
        QVERIFY(notice->isVisible() && notice->text().contains("results may differ"));
        QTest::mouseClick(notice, Qt::LeftButton);
        user.settle();
        QCOMPARE(user.window->selection.trace().functions().size(), 2);
        QVERIFY(!notice->isVisible());
    }
};

QTEST_MAIN(WindowTest)
#include "edit.moc"
