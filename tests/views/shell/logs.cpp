/// A log in the window: it can be walked through, and what needs a live run says why it is off.
#include "../../core/worker/log/fixture.h"
#include "driver.h"

#include <QClipboard>
#include <QComboBox>
#include <QLabel>

using namespace irscope;
using namespace irscope::test;

class LogWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aPastedLogCanBeWalkedThrough() {
        Driver driver;
        QApplication::clipboard()->setText(readFile(source("tests/cases/inputs/pasted-two-dumps.ll")));
        driver.press(QKeySequence::Paste);
        driver.settle();
        QVERIFY(driver.window->document.input().isLog());
        driver.press(Qt::Key_Home);
        QVERIFY(driver.textAfter().contains("%same"));
        driver.press(Qt::Key_End);
        driver.press(Qt::Key_Up);
        QCOMPARE(driver.currentPass(), "early-cse");
        QVERIFY(driver.textAfter().contains("%n = sub i32 0, %x"));
    }

    void liveControlsAreOffUntilTheFileIsAModuleAgain() {
        const QString file = writeScratch("changing.ll", optLog(sampleModule(), "sroa", {"-print-changed"}));
        Driver driver(optionsFor(file));
        driver.press(Qt::Key_Up);
        const Document &document = driver.window->document;
        const QString why = document.whyNot(Capability::Rerun);
        QVERIFY(why.contains("log"));
        for (const char *name : {"presets", "targets"}) {
            QVERIFY(!driver.find<QComboBox>(name)->isEnabled());
            QCOMPARE(driver.find<QComboBox>(name)->toolTip(), why);
        }
        for (const char *name : {"skipStep", "addPass", "compilerFlags", "copyCommand"}) {
            const QAction *action = nullptr;
            for (const QWidget *widget : driver.window->findChildren<QWidget *>())
                for (const QAction *offered : widget->actions())
                    action = offered->objectName() == name ? offered : action;
            QVERIFY2(action && !action->isEnabled(), name);
            QCOMPARE(action->statusTip(), why);
        }
        QVERIFY(driver.find<QLabel>("whyNoPipeline")->isVisible());

        writeScratch("changing.ll", optLog(sampleModule(), "sroa,adce", {"-print-changed"}));
        QTRY_VERIFY_WITH_TIMEOUT(stepsOf(*document.run()).contains("adce square unchanged"), 60'000);

        writeScratch("changing.ll", readFile(sampleModule()));
        QTRY_VERIFY_WITH_TIMEOUT(!document.input().isLog(), 60'000);
        driver.settle();
        QVERIFY(driver.find<QComboBox>("presets")->isEnabled());
        QVERIFY(!driver.find<QLabel>("whyNoPipeline")->isVisible());
        QVERIFY(driver.pass("sroa"));
    }
};

QTEST_MAIN(LogWindowTest)
#include "logs.moc"
