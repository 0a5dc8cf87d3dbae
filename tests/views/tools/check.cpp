/// Checking behaviour, and the switch that checks the steps of plugins, through the real window.
#include "driver.h"
#include "support/bisect_fixture.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

namespace {

RunOptions sourceWithLines(const QString &file) {
    RunOptions options;
    options.file = file.toStdString();
    return options;
}

RunOptions withRewrite(const std::string &name) {
    RunOptions options = sourceWithLines(source("tests/cases/check/rewrites.c"));
    options.settings.plugins = {built("lib/libwrong-rewrites.so").toStdString()};
    options.settings.llvmOptions = {"-wrong-rewrite=" + name};
    return options;
}

void startCheck(Driver &user) {
    user.chooseInMenu(Workbench::Menu::Investigate, "check");
}

} // namespace

class CheckDialogTest : public QObject {
    Q_OBJECT

private slots:
    void oneActionGivesTheVerdictAndTheStep() {
        Driver user(sourceWithLines(source("tests/cases/check/undefined/signed-overflow.c")));
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
        user.settle();
        QVERIFY2(user.outcome().startsWith(
                     "Undefined behaviour: the addition at line 6 overflows (nsw), and step"),
                 qPrintable(user.outcome()));
        QVERIFY(user.outcome().contains(user.currentPass() + " on grows"));
        QVERIFY(user.find<QTextBrowser>("checkFacts")->toPlainText().contains("add nsw i32"));
        QVERIFY(!user.find<QPushButton>("reportChecked")->isEnabled());

        auto *subject = user.find<QComboBox>("checkSubject");
        QTest::keyClicks(subject, "grows");
        QVERIFY(!user.find<QLineEdit>("checkArguments")->isVisible());
        user.push("startChecking");
        user.settle();
        QVERIFY(user.find<QTextBrowser>("checkFacts")->toPlainText().contains("%x = 2147483647"));
    }

    void aProgramGetsTheArgumentsThatAreTyped() {
        Driver user(sourceWithLines(writeScratch(
            "words.c", "int main(int n, char **words) { int x = 2147483645 + n; return x + 1 > x; }")));
        startCheck(user);
        QVERIFY2(user.outcome().contains("stays the same on the one input"), qPrintable(user.outcome()));
        user.enter(user.find<QLineEdit>("checkArguments"), "'one word'");
        QVERIFY2(user.outcome().contains("overflows"), qPrintable(user.outcome()));
    }

    void cancelEndsTheProgram() {
        const QString id = scratch("id");
        Driver user(sourceWithLines(writeScratch(
            "waits.c", "#include <stdio.h>\n#include <unistd.h>\nint main() { FILE *f = fopen(\"" +
                           id.toUtf8() + "\", \"w\"); fprintf(f, \"%d\", getpid()); fclose(f); pause(); }")));
        QVERIFY(!QFile::exists(id));
        user.find<QAction>("check")->trigger();
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo(id).size() > 0, 60'000);
        user.push("cancelTask");
        QCOMPARE(user.outcome(), "Cancelled.");
        QTRY_VERIFY(!isAlive(id));
    }

    void aWrongStepLeadsToAReportThatCanBeShrunk() {
        Driver user(withRewrite("lost_sign"));
        startCheck(user);
        QVERIFY2(user.outcome().contains("(wrong on lost_sign) is wrong"), qPrintable(user.outcome()));
        QCOMPARE(user.currentPass(), "wrong");
        user.push("reportChecked");
        user.settle();
        user.enter(user.find<QLineEdit>("reportFolder"), scratch("report"));
        QVERIFY2(user.outcome().contains("fails the test in the same way"), qPrintable(user.outcome()));
        QVERIFY(user.find<QPushButton>("shrink")->isEnabled());
    }

    void theSwitchMarksWrongStepsAfterEachRun() {
        Driver user(withRewrite("division_to_shift"));
        user.chooseFunction("division_to_shift");
        const auto isMarked = [&] {
            return !user.changes().filter(QRegularExpression("^wrong.+wrong$")).isEmpty();
        };
        QVERIFY(!isMarked());
        user.chooseInMenu(Workbench::Menu::Pipeline, "checkPluginSteps");
        QVERIFY2(isMarked(), qPrintable(user.changes().join('\n')));
        QVERIFY2(user.message().contains("With %x = -1: before, the result is 0; after, the result is -1"),
                 qPrintable(user.message()));

        user.window->document.edit(
            "", [](Settings &settings) { settings.llvmOptions = {"-wrong-rewrite=lost_sign"}; });
        user.settle();
        QVERIFY(!isMarked());
        user.chooseFunction("lost_sign");
        QVERIFY(isMarked());
        user.chooseInMenu(Workbench::Menu::Pipeline, "checkPluginSteps");
        QVERIFY(!isMarked());
    }
};

QTEST_MAIN(CheckDialogTest)
#include "check.moc"
