/// The panes beside the code: the one list of passes, the list of functions, and the inspector.
#include "analysis/functions/origin.h"
#include "driver.h"
#include "views/panes/functions/function_model.h"
#include "views/panes/passes/pass_row.h"
#include "views/panes/passes/pass_tree.h"
#include "views/widgets/view.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTabBar>
#include <QTableView>
#include <QTextBrowser>

using namespace irscope;
using namespace irscope::test;

namespace {

/// mem2reg removes three instructions, and only then can sccp remove the addition.
RunOptions program(const std::string &passes = "function(mem2reg,no-op-function,sccp)") {
    return optionsFor(writeScratch("slot.ll", R"(
define i32 @f() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %one = load i32, ptr %slot
  %two = add i32 %one, 1
  ret i32 %two
}
)"),
                      passes);
}

struct User : Driver {
    explicit User(const RunOptions &options = program()) : Driver(options), tester(list().model()) {}

    QTableView &list() { return *find<QTableView>("steps"); }
    QString rows() { return changes().join(", "); }
    QString pipeline() { return find<QLineEdit>("pipelineText")->text(); }

    /// Each function with its note, in the order of the list.
    QStringList functions() {
        const QAbstractItemModel &model = *openFunctions()->model();
        QStringList names;
        for (int row = 0; row < model.rowCount(); ++row)
            names << (model.index(row, FunctionModel::Name).data().toString() + ' ' +
                      model.index(row, FunctionModel::Note).data().toString())
                         .trimmed();
        return names;
    }

    QAbstractItemModelTester tester;
};

} // namespace

class PassesTest : public QObject {
    Q_OBJECT

private slots:
    void anUntickedPassStaysInChanges() {
        User user;
        QCOMPARE(user.rows(), "Input 5, mem2reg −3, sccp −1");
        user.tickChange("mem2reg");
        QCOMPARE(user.rows(), "Input 5, mem2reg off");
        QVERIFY(user.window->selection.isWholeRun() && user.textAfter().contains("alloca"));
        user.press(Qt::Key_Space);
        QCOMPARE(user.rows(), "Input 5, mem2reg −3, sccp −1");

        // The cursor stays on the pass, though its step is gone.
        user.clickChange("sccp");
        user.press(Qt::Key_Space);
        QCOMPARE(user.rows(), "Input 5, mem2reg −3, sccp off");
        QCOMPARE(user.currentPass(), "mem2reg");
        user.press(Qt::Key_Home);
        user.press(Qt::CTRL | Qt::Key_Down);
        user.press(Qt::CTRL | Qt::Key_Down);
        user.press(Qt::Key_Space);
        QCOMPARE(user.rows(), "Input 5, mem2reg −3, sccp −1");
        QCOMPARE(user.window->selection.step(), StepIndex::Input);

        user.tick(user.pass("function"));
        QCOMPARE(user.rows(), "Input 5, function off");
        user.tickChange("function");
        QCOMPARE(user.pass("mem2reg")->data(0, PassRowDelegate::EffectRole), "−3");
    }

    void passesAreMovedInChanges() {
        User user;
        const QString original = user.pipeline();
        user.clickChange("sccp");
        user.press(Qt::ALT | Qt::Key_Up);
        QCOMPARE(user.pipeline(), "function(sccp,mem2reg,no-op-function)");
        QCOMPARE(user.rows(), "Input 5, sccp no change, mem2reg −3");
        QVERIFY(user.currentPass() == "sccp" && user.textAfter().contains("alloca"));
        user.press(Qt::ALT | Qt::Key_Down);
        QCOMPARE(user.pipeline(), "function(mem2reg,sccp,no-op-function)");
        user.press(QKeySequence::Undo);
        user.press(QKeySequence::Undo);
        QCOMPARE(user.pipeline(), original);

        const QPoint below = user.changeRow("sccp").bottomLeft() + QPoint(80, -1);
        user.drag(user.list().viewport(), user.changeRow("mem2reg").center(), below);
        QCOMPARE(user.pipeline(), "function(no-op-function,sccp,mem2reg)");
        user.press(QKeySequence::Delete);
        QCOMPARE(user.pipeline(), "function(no-op-function,sccp)");
        user.click("addPass");
        user.answer("adce");
        QCOMPARE(user.rows(), "Input 5, adce no change");
    }

    void theContextMenuActsOnTheRowUnderTheMouse() {
        User user;
        for (const auto &[action, rows] : {std::pair("skipStep", "Input 5, mem2reg −3, sccp skipped"),
                                           {"togglePass", "Input 5, mem2reg −3, sccp off"}}) {
            user.clickChange("sccp", Qt::RightButton);
            QTimer::singleShot(0, [&user, name = action] {
                auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
                clickItem(*menu, user.find<QAction>(name));
                menu->close();
            });
            QContextMenuEvent event(QContextMenuEvent::Mouse, user.changeRow("sccp").center(), {10, 10});
            QApplication::sendEvent(user.list().viewport(), &event);
            user.settle();
            QCOMPARE(user.rows(), rows);
        }
    }

    void theFilterNarrowsBothModesAndTheStepKeys() {
        User user;
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        QTest::keyClicks(user.window->focusWidget(), "SCC");
        QCOMPARE(user.rows(), "sccp −1");
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentPass(), "sccp");
        QVERIFY(user.pass("mem2reg")->isHidden() && !user.pass("function")->isHidden());
        user.tick(user.pass("sccp"));
        QVERIFY(user.pass("mem2reg")->isHidden());
        QCOMPARE(user.rows(), "sccp off");
        user.find<QLineEdit>("passFilter")->setFocus();
        user.press(Qt::Key_Escape);
        QCOMPARE(user.rows(), "Input 5, mem2reg −3, sccp off");
    }

    void theListKeepsItsPlaceAcrossARerun() {
        RunOptions options = optionsFor(source("resources/examples/tour.c"));
        options.settings.target.name = "x86_64-linux-gnu";
        User user(options);
        user.window->resize(1280, 500);
        user.settle();
        QVERIFY(user.changes().contains("Generate code"));
        QScrollBar &bar = *user.list().verticalScrollBar();
        while (bar.value() < 12)
            bar.triggerAction(QScrollBar::SliderSingleStepAdd);
        const QRect row = user.changeRow("loop-unroll");
        user.tickChange("loop-unroll");
        QCOMPARE(user.list().indexAt(row.center()).data(Qt::AccessibleTextRole), "loop-unroll off");
    }

    void theStepKeysWorkWhereverTheFocusIs() {
        User user;
        user.window->showPane("totalsPane");
        user.showPasses(true);
        int tried = 0;
        for (QWidget *widget : user.window->findChildren<QWidget *>()) {
            if (!widget->isVisible() || !widget->isEnabled() || !(widget->focusPolicy() & Qt::TabFocus))
                continue;
            user.window->selection.goTo(StepIndex::Input);
            widget->setFocus();
            user.press(Qt::Key_Down);
            QVERIFY2(user.currentPass() == "mem2reg", widget->metaObject()->className());
            ++tried;
        }
        QVERIFY(tried >= 12);
    }

    void longOutputGetsAWidePageOfItsOwn() {
        User user(optionsFor(source("resources/examples/tour.c"),
                             "function(sroa,print<scalar-evolution>,instsimplify)"));
        QCOMPARE(user.changes().filter("print<scalar-evolution> output").size(), 1);
        const auto *dock = user.find<QDockWidget>("detailsPane");
        const auto *output = user.find<QPlainTextEdit>("stepOutput");
        const int usual = dock->width();
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Down);
        QVERIFY(output->isVisible() &&
                output->toPlainText().contains("Determining loop execution counts for: @amplify"));
        QVERIFY(QFontInfo(output->font()).fixedPitch());
        QVERIFY(output->height() > dock->height() * 0.9 && dock->width() > 2 * usual);
        user.press(Qt::Key_Up);
        QVERIFY(!output->isVisible());
        QCOMPARE(dock->width(), usual);

        // Once the user has gone back to the details, the output no longer opens by itself.
        user.press(Qt::Key_Down);
        auto *tabs = user.find<QTabBar>("inspectorTabs");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(0).center());
        user.press(Qt::Key_Up);
        user.press(Qt::Key_Down);
        QVERIFY(!output->isVisible() && tabs->isTabVisible(1));
    }

    void theInspectorFollowsTheSelectedValue() {
        User user;
        const auto *history = user.find<QTextBrowser>("history");
        const auto *analysis = user.find<QTextBrowser>("analysis");
        QVERIFY(!history->isVisible() && !analysis->isVisible());
        user.press(Qt::Key_Home);
        for (int i = 0; i < 6 && !analysis->toPlainText().contains("%slot"); ++i)
            user.press(Qt::CTRL | Qt::Key_Down);
        QVERIFY(analysis->isVisible());
        user.press(Qt::CTRL | Qt::Key_H);
        QVERIFY(history->isVisible() && history->toPlainText().contains("mem2reg"));
        QVERIFY(user.find<QWidget>("details")->isVisible());
        user.click("closeInspectorPage");
        user.press(Qt::Key_Down);
        QVERIFY(!history->isVisible());
    }

    void theNamesOfPanesInOlderDocumentsStillLeadSomewhere() {
        User user;
        for (const auto &[name, widget] : {std::pair("pipelinePane", "pipelineText"),
                                           {"stepsPane", "steps"},
                                           {"functionsPane", "function"},
                                           {"detailsPane", "details"},
                                           {"historyPane", "history"},
                                           {"sourcePane", "result"}}) {
            for (QDockWidget *dock : user.window->panes())
                dock->hide();
            user.window->showPane(name);
            QVERIFY2(user.find<QWidget>(widget)->isVisible(), name);
        }
    }

    void ownFunctionsComeFirst() {
        User user(optionsFor(writeScratch("own.ll", R"(
define linkonce_odr i32 @_ZSt3absi(i32 %x) {
  ret i32 %x
}
define internal i32 @installed(i32 %x) noinline !dbg !3 {
  ret i32 %x
}
define internal i32 @helper(i32 %x) {
  ret i32 %x
}
define i32 @run_helper(i32 %x) {
  %a = call i32 @helper(i32 %x)
  %b = call i32 @installed(i32 %a)
  ret i32 %b
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "own.c", directory: "/home/me")
!2 = !DIFile(filename: "include/zlib.h", directory: "/usr")
!3 = distinct !DISubprogram(name: "installed", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!4 = !{i32 2, !"Debug Info Version", i32 3}
)"),
                             "cgscc(inline)"));
        auto *button = user.find<QAbstractButton>("function");
        QCOMPARE(button->text(), "run_helper");
        user.press(Qt::CTRL | Qt::Key_PageDown);
        QCOMPARE(button->text(), "helper");
        QTest::mouseClick(button, Qt::LeftButton);
        QCOMPARE(user.functions().join(", "),
                 "[module], run_helper, helper deleted, std::abs library, installed library");
        QTest::keyClicks(user.find<QLineEdit>("functionFilter"), "helper");
        QCOMPARE(user.functions().join(", "), "helper deleted, run_helper");
        user.chooseFunction("_ZSt");
        QCOMPARE(button->text(), "std::abs");
    }

    void librariesAreKnownByTheirSymbols_data() {
        QTest::addColumn<bool>("isLibrary");
        for (const char *symbol :
             {"_ZNSt3mapIiiSt4lessIiESaISt4pairIKiiEEEixERS3_", "_ZNKSt4lessIiEclERKiS2_",
              "_ZN9__gnu_cxx13new_allocatorIiED2Ev", "_ZnwmPv", "__clang_call_terminate",
              "_GLOBAL__sub_I_a.cpp", "_ZN4core4iter6traits8iterator8Iterator3map17h0123456789abcdefE",
              "_ZN53_$LT$i32$u20$as$u20$core..iter..traits..accum..Sum$GT$3sum17h0123456789abcdefE",
              "_RINvNtNtNtCs1a2B_4core4iter8adapters3map8map_foldlllECs9C3_4mine"})
            QTest::newRow(symbol) << true;
        for (const char *symbol :
             {"main", "_Z5totalPKii", "_Z5countRSt3mapIiiE", "_ZN4core3runEv", "_ZNK6Square4areaEv",
              "_Render", "_ZN4mine5total17h0123456789abcdefE",
              "_ZN48_$LT$mine..Point$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE",
              "_RNCNvCs9C3_4mine5total0B3_", "_RNvXCs9C3_4mineNtB2_5PointNtNtCs1a2B_4core3fmt5Debug3fmt"})
            QTest::newRow(symbol) << false;
    }

    void librariesAreKnownByTheirSymbols() {
        QFETCH(bool, isLibrary);
        QCOMPARE(isLibrarySymbol(QTest::currentDataTag()), isLibrary);
    }
};

QTEST_MAIN(PassesTest)
#include "passes.moc"
