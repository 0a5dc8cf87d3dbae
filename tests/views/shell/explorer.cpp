/// The main job, through the real window: open, step, edit the pipeline, export.
#include "driver.h"
#include "views/panes/functions/function_model.h"
#include "views/panes/passes/pass_tree.h"
#include "views/panes/timeline/timeline.h"
#include "views/tabs/cfg/cfg_pane.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSaveFile>
#include <QTableView>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

namespace {

QString tour() {
    return source("resources/examples/tour.c");
}

QByteArray returning(int value) {
    return "define i32 @other() {\n  ret i32 0\n}\ndefine i32 @f() {\n  %v = add i32 " +
           QByteArray::number(value) + ", 0\n  ret i32 %v\n}\n";
}

void walkTo(Driver &user, const QString &pass) {
    for (int presses = 0; presses < 100 && user.currentPass() != pass; ++presses)
        user.press(Qt::Key_Down);
    QCOMPARE(user.currentPass(), pass);
}

} // namespace

class ExplorerTest : public QObject {
    Q_OBJECT

private slots:
    void opensCUnticksDragsAndExportsAnObjectThatRuns() {
        Driver user;
        user.press(QKeySequence::Open);
        user.answer(tour());
        user.chooseFunction("amplify");
        const auto blocks = [&] {
            user.press(Qt::CTRL | Qt::Key_3);
            const CfgDiff flow = user.find<CfgPane>("graph")->picture()->cfg;
            user.press(Qt::Key_Space);
            QStringList names;
            for (const CfgBlock &block : flow.blocks)
                if (block.changeKind != ChangeKind::Removed && block.changeKind != ChangeKind::Merged)
                    names << QString::fromStdString(block.name);
            return names;
        };
        QVERIFY(user.textAfter().contains("<4 x i32>") && blocks().contains("vector.body"));

        user.tick(user.pass("loop-vectorize"));
        QVERIFY(!user.textAfter().contains("<4 x i32>") && !blocks().contains("vector.body"));
        const QString unrolled = user.textAfter();
        const QStringList unrolledBlocks = blocks();
        QVERIFY(unrolled.count("store ") > 1);

        // Before the loop is rotated, it cannot be unrolled.
        auto *tree = user.find<PassTree>();
        QTest::mousePress(tree->viewport(), Qt::LeftButton, {},
                          tree->visualItemRect(user.pass("loop-unroll")).center());
        QTest::mouseMove(tree->viewport(), {100, 40});
        const QPoint target = tree->visualItemRect(user.pass("inferattrs")).topLeft() + QPoint(80, 1);
        QTest::mouseMove(tree->viewport(), target);
        QTest::mouseRelease(tree->viewport(), Qt::LeftButton, {}, target);
        user.settle();
        QVERIFY(user.find<QLineEdit>("pipelineText")
                    ->text()
                    .contains("declare-to-assign,function(loop-unroll<O2>),inferattrs"));
        QCOMPARE(user.textAfter().count("store "), 1);
        QVERIFY(blocks().size() < unrolledBlocks.size());

        user.press(Qt::CTRL | Qt::Key_E);
        user.answer(scratch("tour.o"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(scratch("tour.o")), 60'000);
        const QString driver =
            writeScratch("driver.c", "#include <stdio.h>\nvoid amplify(int *, int, int);\n"
                                     "int main() { int s[] = {1, -2, 9000, -9000, 5}; amplify(s, 5, 3);\n"
                                     "for (int i = 0; i < 5; i++) printf(\"%d \", s[i]); }");
        QCOMPARE(run(llvmTool("clang"), {driver, scratch("tour.o"), "-o", scratch("tour")}).status, 0);
        QCOMPARE(run(scratch("tour"), {}).out, "9 -18 32767 -32768 45 ");

        user.press(QKeySequence::Undo);
        QCOMPARE(user.textAfter(), unrolled);
        user.press(QKeySequence::Undo);
        QCOMPARE(user.find<QComboBox>("presets")->currentText(), "O2");
        QVERIFY(user.textAfter().contains("<4 x i32>"));
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QCOMPARE(user.textAfter(), unrolled);
    }

    void anEditKeepsThePlace() {
        Driver user(optionsFor(tour()));
        user.chooseFunction("triangle");
        walkTo(user, "indvars");
        const StepIndex before = user.window->selection.step();
        user.tick(user.pass("lower-expect"));
        QCOMPARE(user.currentPass(), "indvars");
        QVERIFY(user.window->selection.step() < before && user.textAfter().contains("@triangle("));
        // With the pass itself gone, the place is the next step.
        user.tick(user.pass("indvars"));
        QCOMPARE(user.currentPass(), "loop-deletion");
        QVERIFY(user.textAfter().contains("@triangle("));
    }

    void oneStepCanBeSkippedAndTheSkipSurvivesEdits() {
        Driver user(optionsFor(tour(), "function(early-cse,sroa,instsimplify)"));
        user.chooseFunction("gcd");
        walkTo(user, "sroa");
        user.click("skipStep");
        QVERIFY(user.textAfter().contains("alloca"));
        user.tick(user.pass("early-cse"));
        QVERIFY(user.find<QTextBrowser>("details")->toPlainText().contains("Skipped at your request"));
        user.chooseFunction("triangle");
        user.press(Qt::Key_End);
        QVERIFY(!user.textAfter().contains("alloca"));
        user.chooseFunction("gcd");
        QVERIFY(user.textAfter().contains("alloca"));
        walkTo(user, "sroa");
        user.click("skipStep");
        QVERIFY(!user.textAfter().contains("alloca"));
    }

    void aLoopsSetUpCannotBeSkipped() {
        Driver user(optionsFor(source("tests/cases/inputs/licm-without-memoryssa-fatal.ll"), "licm"));
        walkTo(user, "lcssa");
        const auto *skip = user.find<QAction>("skipStep");
        QVERIFY(!skip->isEnabled() && skip->toolTip().contains("crash or hang without it"));
        user.press(Qt::CTRL | Qt::Key_D);
        QVERIFY(user.window->document.settings().skips.empty());
    }

    void passesAreAddedEditedMovedAndDeleted() {
        Driver user(optionsFor(tour(), ""));
        auto *text = user.find<QLineEdit>("pipelineText");
        user.showPasses(true);
        for (const char *name : {"licm", "sroa"}) {
            user.click("addPass");
            user.answer(name);
        }
        QCOMPARE(text->text(), "function(loop-mssa(licm),sroa)");
        user.find<PassTree>()->setFocus();
        user.press(Qt::ALT | Qt::Key_Up);
        user.press(Qt::Key_F2);
        user.answer("preserve-cfg");
        QCOMPARE(text->text(), "function(sroa<preserve-cfg>,loop-mssa(licm))");
        QVERIFY(user.message().isEmpty() && !user.textAfter().contains("alloca"));

        user.chooseInPassMenu("editParameters");
        user.answer("nonsense");
        QVERIFY(user.message().contains("nonsense") && !user.textAfter().contains("alloca"));
        user.find<PassTree>()->setFocus();
        user.press(QKeySequence::Delete);
        QCOMPARE(text->text(), "function(loop-mssa(licm))");
        QVERIFY(user.message().isEmpty() && user.textAfter().contains("alloca"));
    }

    void aPipelineIsTypedOrChosenAndCopied() {
        Driver user(optionsFor(tour()));
        user.enter(user.find<QLineEdit>("pipelineText"), "mem2reg, dec");
        QVERIFY(user.message().contains("Did you mean 'dce'?"));
        user.enter(user.find<QLineEdit>("pipelineText"), "mem2reg, dce");
        user.chooseInPassMenu("copyCommand");
        QVERIFY(user.message().isEmpty());
        const Outcome copied = run("sh", {"-c", QApplication::clipboard()->text()});
        QVERIFY(copied.out.contains("@amplify") && !copied.out.contains("alloca"));

        QTest::keyClicks(user.find<QComboBox>("presets"), "Oz");
        user.settle();
        QVERIFY(user.textAfter().contains("minsize"));
        user.tick(user.pass("gvn"));
        user.chooseInPassMenu("copyCommand");
        QVERIFY(user.message().contains("may differ") && user.message().contains("inline"));
    }

    void aRunLineIsTakenAsThePipeline() {
        Driver user(optionsFor(tour()));
        auto *text = user.find<QLineEdit>("pipelineText");
        user.enter(text, "; RUN: opt -S -passes=mem2reg -opt-bisect-limit=0 < %s | FileCheck %s");
        QCOMPARE(text->text(), "mem2reg");
        QVERIFY(user.message().isEmpty() && user.textAfter().contains("alloca"));
        user.enter(text, "opt -passes=mem2reg");
        QVERIFY(!user.textAfter().contains("alloca"));
        user.find<PassTree>()->setFocus();
        user.press(QKeySequence::Undo);
        QVERIFY(user.textAfter().contains("alloca"));
    }

    void theTargetAndFlagsRecompileTheSource() {
        Driver user(optionsFor(writeScratch("size.c", "int f(void) { return sizeof(long) + N; }")));
        QVERIFY(user.message().contains("undeclared identifier 'N'"));
        user.find<QAction>("compilerFlags")->trigger();
        QVERIFY(user.find<QLineEdit>("flags")->hasFocus());
        user.enter(user.find<QLineEdit>("flags"), "'-DN=(50 + 50)'");
        QVERIFY(user.textAfter().contains("ret i32 108"));
        user.enter(user.find<QComboBox>("targets")->lineEdit(), "wasm32");
        user.press(Qt::Key_Up); // From the whole run, which ends before code generation, to the last step.
        QVERIFY(user.textAfter().simplified().contains("i32.const 104"));
    }

    void theArrowKeysBelongToAnOpenList() {
        Driver user(optionsFor(tour()));
        auto *targets = user.find<QComboBox>("targets");
        targets->setFocus();
        targets->showPopup();
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Return})
            QTest::keyClick(targets->view(), key);
        user.settle();
        QCOMPARE(user.window->document.settings().target.name, "native");
    }

    void aCrashIsNamedAndEarlierStepsStay() {
        Driver user(optionsFor(source("tests/cases/inputs/pass-crashes.ll"),
                               "function(instsimplify,trigger-crash-function,dce)"));
        QVERIFY(user.message().contains("trigger-crash-function on victim crashed (SIGABRT)"));
        QTest::mouseClick(user.find<QPushButton>("remedy"), Qt::LeftButton);
        const auto *output = user.find<QPlainTextEdit>("stepOutput");
        QVERIFY(output->isVisible() && output->toPlainText().contains("Stack dump"));
        user.press(Qt::Key_Up);
        QCOMPARE(user.currentPass(), "instsimplify");
        QVERIFY(user.textAfter().contains("ret i32 %x"));
        user.tick(user.pass("trigger-crash-function"));
        QCOMPARE(user.message(), "");
    }

    void aHangCanBeCancelled() {
        Driver user;
        RunOptions options = optionsFor(tour(), "function(sroa,hang)");
        options.settings.plugins = {built("lib/libfaulty-passes.so").toStdString()};
        user.window->open(options);
        QTRY_VERIFY_WITH_TIMEOUT(user.find<QLabel>("activity")->text().contains("hang on amplify"), 60'000);
        QVERIFY(user.textAfter().contains("@amplify") && !user.textAfter().contains("alloca"));
        user.click("cancel");
        QVERIFY(user.message().contains("the pass hang on amplify was cancelled"));
    }

    void aFailedExportLeavesNoFile() {
        Driver user(optionsFor(source("tests/cases/inputs/spirv64-export-invalid.ll"), ""));
        user.press(Qt::CTRL | Qt::Key_E);
        user.answer(scratch("invalid.spv"));
        QTRY_VERIFY_WITH_TIMEOUT(user.message().contains("Illegal number of components (5)"), 60'000);
        QVERIFY(!QFile::exists(scratch("invalid.spv")));
    }

    void optnoneIsShownAndCanBeStripped() {
        Driver user(optionsFor(source("tests/cases/inputs/optnone-function-skipped.ll"), "mem2reg"));
        user.press(Qt::Key_Down);
        QVERIFY(user.find<QTextBrowser>("details")->toPlainText().contains("skipped: optnone"));
        QTest::mouseClick(user.find<QPushButton>("remedy"), Qt::LeftButton);
        user.settle();
        QVERIFY(user.textAfter().contains("@frozen(i32 %x) {\nentry:\n  ret i32 %x"));
    }

    void aFileIsReloadedWhenItChanges() {
        const QString path = writeScratch("live.ll", returning(1));
        Driver user(optionsFor(path, "instsimplify"));
        user.chooseFunction("f");
        user.press(Qt::Key_Down);
        writeScratch("live.ll", returning(2));
        QTRY_VERIFY_WITH_TIMEOUT(user.textAfter().contains("ret i32 2"), 30'000);
        QCOMPARE(user.currentPass(), "instsimplify");
        writeScratch("live.ll", "define oops");
        QTRY_VERIFY_WITH_TIMEOUT(user.message().contains("live.ll:1:8: error"), 30'000);
        QVERIFY(user.textAfter().contains("ret i32 2"));
        for (const int value : {3, 4}) {
            QSaveFile renamed(path);
            QVERIFY(renamed.open(QIODevice::WriteOnly) && renamed.write(returning(value)) &&
                    renamed.commit());
            QTRY_VERIFY_WITH_TIMEOUT(user.textAfter().contains("ret i32 " + QString::number(value)), 30'000);
        }
    }

    void inputComesByDropPasteAndRecentFiles() {
        Driver user;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(writeScratch("dropped größe.ll", returning(7)))});
        QDragEnterEvent enter({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QVERIFY(QApplication::sendEvent(user.window.get(), &enter) &&
                QApplication::sendEvent(user.window.get(), &drop));
        user.settle();
        QVERIFY(user.textAfter().contains("@other"));

        QApplication::clipboard()->setText(readFile(source("tests/cases/inputs/pasted-dump-banner.ll")));
        user.press(QKeySequence::Paste);
        QVERIFY(user.textAfter().contains("@halve"));

        auto *recent = user.find<QMenu>("recent");
        recent->popup({});
        clickItem(*recent, recent->actions().front());
        user.settle();
        QVERIFY(user.window->windowTitle().startsWith("dropped größe.ll"));
    }

    void theStartPageListsRecentFiles() {
        Driver user(optionsFor(writeScratch("earlier.ll", returning(7))));
        user.window = std::make_unique<MainWindow>();
        user.window->show();
        for (QPushButton *button : user.window->findChildren<QPushButton *>())
            if (button->text() == "earlier.ll")
                QTest::mouseClick(button, Qt::LeftButton);
        user.settle();
        QVERIFY(user.window->windowTitle().startsWith("earlier.ll"));
    }

    void everyExampleOpensFromTheWelcomePage() {
        for (const Opener::Example &example : Opener::examples()) {
            Driver user;
            for (QPushButton *button : user.window->findChildren<QPushButton *>())
                if (button->text() == example.title)
                    QTest::mouseClick(button, Qt::LeftButton);
            user.settle();
            QCOMPARE(user.message(), "");
            QVERIFY2(user.window->selection.comparison()->differs, qPrintable(example.title));
        }
    }

    void aKernelGoesToVulkanOnOneTimeline() {
        Driver user(optionsFor(source("resources/examples/shared-buffer.cl")));
        user.enter(user.find<QComboBox>("targets")->lineEdit(), "vulkan");
        user.chooseFunction("filter");
        user.press(Qt::Key_Up);
        QVERIFY2(user.textAfter().contains("OpAccessChain"), qPrintable(user.message()));
        user.press(Qt::Key_Home);
        QVERIFY(user.textAfter().contains("define "));
        user.press(Qt::Key_End);

        user.tick(user.pass("map-resources"));
        QVERIFY(user.message().startsWith("Error: step "));
        user.press(QKeySequence::Undo);
        auto *versions = user.find<QComboBox>("vulkanVersion");
        QTest::keyClick(versions, Qt::Key_Space);
        for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Return})
            QTest::keyClick(versions->view(), key);
        user.find<QAction>("spirvPasses")->trigger();
        user.answer("-O");
        QCOMPARE(user.message(), "");
        user.tick(user.pass("merge-return"));
        user.find<QAction>("reflect")->trigger();
        user.press(Qt::CTRL | Qt::Key_E);
        user.answer(scratch("filter.spv"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(scratch("filter.json")), 60'000);
        QCOMPARE(run("spirv-val", {"--target-env", "vulkan1.1", scratch("filter.spv")}).status, 0);
        QCOMPARE(readFile(scratch("filter.json")).count("\"binding\":"), 3);
    }

    void spirvPassesAreTickedAndAdded() {
        Driver user(optionsFor(source("tests/cases/gpu/light.frag")));
        QCOMPARE(user.find<QComboBox>("presets")->currentText(), "-O");
        const QString optimised = user.textAfter();
        QVERIFY(optimised.contains("OpFunction") && !optimised.contains("OpFunctionCall"));
        user.enter(user.find<QLineEdit>("pipelineText"), "--merge-return");
        QVERIFY(user.textAfter().contains("OpFunctionCall"));
        user.click("addPass");
        user.answer("inline-entry-points-exhaustive");
        QVERIFY(!user.textAfter().contains("OpFunctionCall"));
        user.tick(user.pass("inline-entry-points-exhaustive"));
        QVERIFY(user.textAfter().contains("OpFunctionCall"));
    }

    void functionsAndStepsAreListed() {
        Driver user;
        const QAbstractItemModelTester functionTester(user.find<FunctionModel>());
        auto *steps = user.find<QTableView>("steps");
        const QAbstractItemModelTester stepTester(steps->model());
        user.window->open(optionsFor(source("tests/cases/sources/shapes.cpp"),
                                     "function(sroa,no-op-function,instcombine<no-verify-fixpoint>)"));
        user.settle();
        const QAbstractItemModel *functions = user.openFunctions()->model();
        QTest::keyClicks(user.find<QLineEdit>("functionFilter"), "_Z5total");
        QCOMPARE(functions->rowCount(), 1);
        QCOMPARE(functions->index(0, FunctionModel::Name).data(), "total");
        QVERIFY(functions->index(0, 0).data(Qt::ToolTipRole).toString().contains("total(int const*, int)"));
        QCOMPARE(functions->index(0, FunctionModel::Changes).data(), 2);
        user.chooseFunction("_Z5total");
        QCOMPARE(steps->model()->rowCount(), 3); // With the input.
        user.chooseInPassMenu("allSteps");
        QCOMPARE(steps->model()->rowCount(), 4);
        clickItem(*steps, steps->model()->index(2, 0));
        QCOMPARE(user.currentPass(), "no-op-function");

        auto *timeline = user.find<Timeline>();
        user.drag(timeline, {timeline->width() / 2, 30}, {timeline->width() - 12, 30});
        QCOMPARE(user.currentPass(), "instcombine");
        QCOMPARE(steps->currentIndex().row(), 3);
        clickItem(user.pass("sroa"));
        QCOMPARE(user.currentPass(), "sroa");
    }

    void theCommandLineTakesAScreenshot() {
        const QStringList arguments = {tour(),   "--function", "gcd",          "--step",           "20",
                                       "--view", "cfg",        "--screenshot", scratch("shot.png")};
        qputenv("XDG_CONFIG_HOME", scratch("config").toUtf8());
        QCOMPARE(run(built("bin/irscope"), arguments + QStringList{"--theme", "dark"}).status, 0);
        QVERIFY(QImage(scratch("shot.png")).pixelColor(5, 5).lightness() < 100);
        QCOMPARE(run(built("bin/irscope"), arguments + QStringList{"--passes=trigger-crash-module"}).status,
                 3);
    }
};

QTEST_MAIN(ExplorerTest)
#include "explorer.moc"
