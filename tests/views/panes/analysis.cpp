/// The Analysis page and the remarks, through the real window: each "why" takes three clicks at most.
#include "analysis/runs/run_diff.h"
#include "support/cli.h"
#include "tabs/result_user.h"
#include "views/shell/document_controller.h"
#include "views/tabs/text/text_pane.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QInputDialog>
#include <QListView>

using namespace irscope;
using namespace irscope::test;

#define VERIFY_SAYS(page, words)                                                                             \
    QVERIFY2((page)->toPlainText().contains(words), qPrintable((page)->toPlainText()))

class AnalysisTest : public QObject {
    Q_OBJECT

    const QString scalar_ = source("tests/cases/why/scalar.c");

private slots:
    void aScalarLoopSaysWhyInTheSource() {
        ResultUser user(scalar_);
        const LineNote note = user.editor->lineNotes().value(4);
        QVERIFY2(note.text.startsWith("not vectorised: "), qPrintable(note.text));
        QVERIFY(note.tooltip.contains("uncountable loop") &&
                note.tooltip.contains("cannot identify array bounds (line 5)"));
        QVERIFY(user.editor->lineNotes().value(21).isMissed);
        QVERIFY(!user.editor->lineNotes().contains(2));

        user.clickSource(4);
        auto *page = user.find<QTextBrowser>("analysis");
        QVERIFY(page->isVisible());
        QVERIFY(page->toPlainText().startsWith("The loop was not vectorised"));
        VERIFY_SAYS(page, "cannot identify array bounds (line 5)");
        user.clickLink("(loop-vectorize)", page);
        QCOMPARE(user.currentPass(), "loop-vectorize");
    }

    void aLoadNamesItsClobberAndTwoAccessesTheirAlias() {
        ResultUser user(scalar_);
        auto *page = user.find<QTextBrowser>("analysis");
        user.clickCode(user.ir, "%1 = load ptr");
        VERIFY_SAYS(page, "Clobbered by\nstore i8 %add, ptr %arrayidx (line 5)");
        VERIFY_SAYS(page, "because it is clobbered by store");
        VERIFY_SAYS(page, "Computed afresh");
        user.clickLink("store i8", page);
        QVERIFY(user.window->selection.isWholeRun());
        VERIFY_SAYS(page, "May alias\n%1 = load ptr");
        user.clickCode(user.ir, "%indvars.iv.next = ");
        VERIFY_SAYS(page, "SCEV\n{1,+,1}<nuw><nsw><%for.body>");
    }

    void aCallSaysWhyItWasNotInlined() {
        ResultUser user(scalar_);
        auto *page = user.find<QTextBrowser>("analysis");
        user.clickSource(21);
        VERIFY_SAYS(page, "not inlined into 'full' because too costly");
        VERIFY_SAYS(page, "report would not be inlined here: its cost");
        VERIFY_SAYS(page, "What makes up the cost");
        user.clickLink("report would", page);
        VERIFY_SAYS(page, "Inlined at 1 call in 1 function, kept in 2 functions");
        user.clickLink("brief", page);
        QCOMPARE(user.currentPass(), "inline");
        user.clickCode(user.ir, "@note(");
        VERIFY_SAYS(page, "Inlined\nFrom report into brief at step");
    }

    void answersFollowTheStepAndTheRun() {
        ResultUser user(scalar_);
        auto *page = user.find<QTextBrowser>("analysis");
        user.clickCode(user.ir, "%add = ");
        user.window->selection.goTo(StepIndex::Input);
        user.settle();
        user.clickCode(user.ir, "%conv = zext");
        VERIFY_SAYS(page, "Range\n[0,256)");
        VERIFY_SAYS(page, "Computed afresh after the input");
        user.window->document.setPipelineText("sroa");
        user.settle();
        user.chooseFunction("brighten");
        user.clickChange("sroa");
        user.clickCode(user.ir, "%inc = ");
        VERIFY_SAYS(page, "SCEV\n{1,+,1}");
        VERIFY_SAYS(page, "(sroa)");
    }

    void theRemarksPaneFiltersAndLeadsToTheSource() {
        ResultUser user(
            writeScratch("vector.cpp", "#include <vector>\n#include \"" + scalar_.toUtf8() +
                                           "\"\nvoid add(std::vector<int> &v) { v.push_back(1); }\n"));
        user.investigate("Remarks of the run");
        auto *table = user.find<QTableView>("remarks");
        const QAbstractItemModelTester tester(table->model());
        const auto column = [&](int index) {
            QStringList texts;
            for (int row = 0; row < table->model()->rowCount(); ++row)
                texts << table->model()->index(row, index).data().toString();
            return texts;
        };
        QVERIFY(column(3).filter(".h:").isEmpty() && column(1).contains("prologepilog"));
        QVERIFY(user.find<QLabel>("remarkCount")->text().contains("more in system headers"));
        QTest::mouseClick(user.find<QCheckBox>("remarksOfSystemHeaders"), Qt::LeftButton, {}, {6, 10});
        QVERIFY(!column(3).filter(".h:").isEmpty());
        QTest::keyClicks(user.find<QComboBox>("remarkKind"), "M");
        QTest::keyClicks(user.find<QComboBox>("remarkPass"), "licm");
        QTest::keyClicks(user.find<QLineEdit>("remarkText"), "scalar.c");
        QCOMPARE(column(3), QStringList({"scalar.c:4", "scalar.c:5"}));
        clickItem(*table, table->model()->index(1, 4));
        user.settle();
        QCOMPARE(user.currentPass(), "licm");
        QVERIFY(user.editor->textCursor().block().text().contains("m->px[i] += d"));
    }

    void aFileOfRemarksOpensOnItsSource() {
        QCOMPARE(
            run(llvmTool("clang"), {"-O2", "-c", "-fsave-optimization-record",
                                    writeScratch("scalar.c", readFile(scalar_)), "-o", scratch("scalar.o")})
                .status,
            0);
        ResultUser user(scratch("scalar.opt.yaml"), "");
        QVERIFY(user.find<QTableView>("remarks")->isVisible());
        QVERIFY(user.editor->isVisible() && !user.ir->isVisible());
        QVERIFY(user.editor->toPlainText().contains("void brighten"));
        QVERIFY(user.editor->lineNotes().value(4).text.startsWith("not vectorised"));
    }

    void twoFunctionsAreComparedAndSavedSo() {
        ResultUser user(source("tests/cases/why/two-functions.c"));
        user.investigate("Compare with another function…");
        auto *dialog = user.find<QInputDialog>("otherFunction");
        dialog->setTextValue("up_unsigned");
        QTest::keyClick(dialog->findChild<QListView *>(), Qt::Key_Return);
        user.settle();
        Selection &selection = user.window->selection;
        QCOMPARE(selection.titleOf(selection.before()), "up_unsigned");
        QCOMPARE(selection.comparison()->before.name, "up_unsigned");
        user.find<QAction>("firstDivergence")->trigger();
        user.settle();
        QCOMPARE(selection.step(), StepIndex::Input);
        QCOMPARE(selection.comparison()->counts.changed, 4);

        user.activate();
        QTest::keySequence(user.window->focusWidget(), Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        user.answer(scratch("two.irscope"));
        user.chooseFunction("twin");
        QVERIFY(selection.againstFunction().empty() && !selection.comparison()->differs);
        selection.compareWithFunction("up_signed");
        user.settle();
        QVERIFY(!selection.comparison()->differs &&
                !selection.runDiff()->find(selection.function())->divergence);
        Driver later({.file = scratch("two.irscope").toStdString()});
        QCOMPARE(later.window->selection.comparison()->before.name, "up_unsigned");
        QCOMPARE(later.window->selection.comparison()->counts.changed, 4);
    }
};

QTEST_MAIN(AnalysisTest)
#include "analysis.moc"
