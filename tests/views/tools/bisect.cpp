/// Bisection, bug reports and verifying, through the real window.
#include "driver.h"
#include "support/bisect_fixture.h"

#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTreeWidget>

using namespace irscope;
using namespace irscope::test;

namespace {

RunOptions withFaults(const std::string &passes) {
    RunOptions options = optionsFor(writeScratch("dividing.ll", dividing), passes);
    options.settings.plugins = {faultyPlugin().toStdString()};
    return options;
}

void investigate(Driver &driver, const char *action) {
    driver.chooseInMenu(Workbench::Menu::Investigate, action);
}

} // namespace

class DialogsTest : public QObject {
    Q_OBJECT

private slots:
    void bothNeedAnInput() {
        Driver driver;
        QVERIFY(!driver.find<QAction>("bisect")->isEnabled());
        QVERIFY(!driver.find<QAction>("report")->isEnabled());
    }

    void bisectingLeadsToTheFirstBadStepAndItsReport() {
        Driver driver(withFaults("function(dce,instsimplify,miscompile,simplifycfg)"));
        investigate(driver, "bisect");
        auto *command = driver.find<QLineEdit>("testCommand");
        driver.enter(command, "true");
        QCOMPARE(driver.outcome(), "The test still passes after the last step, so none breaks it.");
        QVERIFY(!driver.find<QPushButton>("goToBadStep")->isEnabled());

        driver.enter(command, "echo '<b>'; grep xor {}");
        QCOMPARE(driver.outcome(), "The test first fails after step 7 (miscompile on g).");
        QCOMPARE(driver.currentPass(), "miscompile");
        QVERIFY(driver.textAfter().contains(" or i32"));
        auto *tries = driver.find<QTreeWidget>("tries");
        QVERIFY(tries->currentItem()->text(0) == "7" && tries->currentItem()->text(3).endsWith("fails"));
        QVERIFY(tries->topLevelItem(0)->text(3).endsWith("passes"));
        const QPoint first = tries->visualItemRect(tries->topLevelItem(0)).center();
        QTest::mouseClick(tries->viewport(), Qt::LeftButton, {}, first);
        QCOMPARE(tries->window()->findChild<QPlainTextEdit *>()->toPlainText(),
                 "<b>\n  %y = xor i32 %x, 5\n");
        QTest::mouseDClick(tries->viewport(), Qt::LeftButton, {}, first);
        QCOMPARE(driver.window->selection.step(), StepIndex::Input);
        driver.push("goToBadStep");
        QCOMPARE(driver.currentPass(), "miscompile");
        QVERIFY(!tries->isVisible());

        investigate(driver, "bisect");
        driver.push("reportBadStep");
        QCOMPARE(driver.find<QLabel>("reportTitle")->text(), "miscompile on g: changed");
        driver.enter(driver.find<QLineEdit>("reportFolder"), "relative");
        QVERIFY2(driver.outcome().contains("gives the same change"), qPrintable(driver.outcome()));
        QVERIFY(readFile(scratch("relative/after.ll")).contains(" or i32"));
        QVERIFY(!driver.find<QPushButton>("shrink")->isEnabled());
    }

    void theCommandsChildrenEnd_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("cancel") << "Cancelled.";
        QTest::newRow("escape") << "no dialog is open";
        QTest::newRow("new run") << "Stopped, because the run has changed.";
        QTest::newRow("quit") << "";
    }

    void theCommandsChildrenEnd() {
        QFETCH(QString, message);
        const QString how = QTest::currentDataTag();
        Driver driver(withFaults("dce"));
        investigate(driver, "bisect");
        const QString id = writeScratch("child", "");
        QTest::keyClicks(driver.find<QLineEdit>("testCommand"), hangingCommand(id));
        driver.push("startBisecting");
        QTRY_VERIFY_WITH_TIMEOUT(readFile(id).endsWith('\n'), 60'000);
        QVERIFY(isAlive(id));
        QVERIFY(driver.find<QLabel>("progress")->text().startsWith("Try 1 of about "));
        if (how == "cancel")
            driver.push("cancelTask");
        else if (how == "escape")
            QTest::keyClick(driver.find<QPushButton>("cancelTask"), Qt::Key_Escape);
        else if (how == "new run")
            driver.tick(driver.pass("dce"));
        else
            driver.window.reset();
        QTRY_VERIFY(!isAlive(id));
        if (driver.window) {
            QCOMPARE(driver.outcome(), message);
            QVERIFY(driver.find<QPushButton>("startBisecting")->isEnabled());
        }
    }

    void theFailedStepIsReportedAndShrunk() {
        Driver driver(withFaults("dce,choke"));
        investigate(driver, "report");
        QCOMPARE(driver.find<QLabel>("reportTitle")->text(), "choke on g: failed");
        driver.enter(driver.find<QLineEdit>("reportFolder"), scratch("crash"));
        QVERIFY2(driver.outcome().startsWith("Reproduced by the pass alone"), qPrintable(driver.outcome()));
        QVERIFY(driver.find<QPlainTextEdit>("output")->toPlainText().contains("Stack dump"));
        driver.push("copyReproducer");
        QVERIFY(QApplication::clipboard()->text().contains("'-passes=function(choke)' before.ll"));

        // Cancel keeps what there is by then.
        driver.push("shrink");
        const QString whole = QLocale().toString(readFile(scratch("crash/before.ll")).size());
        const auto hasShrunk = [&] {
            const QString text = driver.find<QLabel>("progress")->text();
            return text.contains("bytes left") && !text.startsWith(whole);
        };
        QVERIFY(QTest::qWaitFor(hasShrunk, 120'000));
        driver.push("cancelTask");
        driver.settle();
        QVERIFY2(driver.outcome().startsWith("Shrunk from"), qPrintable(driver.outcome()));
        QVERIFY(readFile(scratch("crash/reduced.ll")).contains("udiv"));
        QVERIFY(run(scratch("crash/reproduce-reduced.sh"), {}).err.contains("Stack dump"));
    }

    void aCancelledReportWritesNothing() {
        Driver driver(withFaults("dce"));
        investigate(driver, "report");
        QVERIFY(!driver.find<QPushButton>("saveReport")->isEnabled());
        QTest::keyClick(driver.find<QSpinBox>("reportStep"), Qt::Key_Up);
        QCOMPARE(driver.find<QLabel>("reportTitle")->text(), "dce on f: unchanged");
        driver.push("saveReport");
        driver.push("cancelTask");
        driver.settle();
        QCOMPARE(driver.outcome(), "Cancelled.");
        QVERIFY(!QFileInfo::exists(driver.find<QLineEdit>("reportFolder")->text()));
    }

    void verifyingShowsTheInvalidIr_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("hoist-blindly") << "entry:\n  %z = udiv";
        QTest::newRow("behead") << "  %y = xor i32 %x, 5\n\nnext:";
    }

    void verifyingShowsTheInvalidIr() {
        QFETCH(QString, text);
        Driver driver(withFaults(QTest::currentDataTag() + std::string(",no-op-function")));
        QVERIFY(driver.message().contains("left invalid IR"));
        for (QAction *action : driver.window->menu(Workbench::Menu::Pipeline).actions())
            if (action->iconText() == "Verify after each step")
                driver.chooseInMenu(Workbench::Menu::Pipeline, action);
        QVERIFY2(driver.message().contains("step 3: "), qPrintable(driver.message()));
        for (QAbstractButton *button : driver.window->findChildren<QAbstractButton *>())
            if (button->text() == "Go to the step")
                QTest::mouseClick(button, Qt::LeftButton);
        driver.settle();
        QCOMPARE(driver.currentPass(), QTest::currentDataTag());
        QVERIFY2(driver.textAfter().contains(text), qPrintable(driver.textAfter()));
        driver.window->showView("cfg");
        driver.settle();
    }
};

QTEST_MAIN(DialogsTest)
#include "bisect.moc"
