/// Takes the lessons on LLVM and MLIR, follows each instruction, and checks each claim against the run.

#include "analysis/cfg/cfg_diff.h"
#include "student.h"
#include "support/variables.h"
#include "views/panes/passes/pass_tree.h"

#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QStandardPaths>
#include <QStatusBar>

using namespace irscope;
using namespace irscope::test;
using Menu = Workbench::Menu;

namespace {

/// Returns the text of a table, with a line for each row.
QString textOfTable(const QAbstractItemView &table) {
    QString text;
    const QAbstractItemModel &model = *table.model();
    for (int row = 0; row < model.rowCount(); ++row, text += '\n')
        for (int column = 0; column < model.columnCount(); ++column)
            text += model.headerData(column, Qt::Horizontal).toString() + ' ' +
                    model.index(row, column).data().toString() + ", ";
    return text;
}

QString bisect(Student &student, const QString &command) {
    student.choose(Menu::Investigate, "Which pass breaks it?");
    student.enter(student.find<QLineEdit>("testCommand"), command);
    return student.closeDialog();
}

void runInTerminal(const QString &command) {
    const Outcome outcome = run("bash", {"-c", command});
    QVERIFY2(outcome.status == 0, outcome.out + outcome.err);
}

} // namespace

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void intoSsa() {
        Student student("Into SSA");
        QCOMPARE(student.after().count("alloca"), 3);
        QCOMPARE(student.after().count(QRegularExpression("store .*ptr %result")), 2);
        student.predict("A phi");
        for (const char *gone : {"alloca", "store", "load"})
            LACKS(student.after(), gone);
        HAS(student.block("if.end"), "phi i32 [ %a, %if.then ], [ %b, %if.else ]");
        student.nextNote();
        const CfgDiff graph = cfgOf(*student.selection().comparison(), CfgSide::Merged);
        QCOMPARE(std::ranges::count(graph.blocks, ChangeKind::Changed, &CfgBlock::changeKind), 4);
        QCOMPARE(std::ranges::count(graph.edges, ChangeKind::Same, &CfgEdge::changeKind),
                 std::ssize(graph.edges));
        student.nextNote();
        student.predict("Two");
        QCOMPARE(student.block("for.cond").count("phi"), 2);
        HAS(student.block("for.cond"), "%product.0 = phi");
        HAS(student.block("for.cond"), "%i.0 = phi");
        student.nextNote();
        student.predict("A loaded value");
        QCOMPARE(student.before(), student.after());
        HAS(student.block("entry"), "%0 = load i32, ptr %number");
        HAS(student.block("entry"), "ret i32 %0");
        student.nextNote();
        QCOMPARE(student.blocks(), "entry");
        HAS(student.after(), "select");
        student.tickChange("mem2reg");
        QCOMPARE(student.blocks(), "entry if.then if.else if.end");
        student.finish();
    }

    void passOrder() {
        Student student("Why pass order matters");
        for (const char *alone : {"inline", "mem2reg", "sccp", "simplifycfg"})
            HAS(student.cli("show", {"--passes", alone, "--function", "price"}), "call void @negotiate");
        student.predict("None of them");
        LACKS(student.after(), "@is_cheap");
        HAS(student.after(), "br i1");
        QVERIFY(student.after().count('\n') > student.before().count('\n'));
        student.nextNote();
        LACKS(student.after(), "%rate");
        HAS(student.after(), "icmp slt i32 8, 10");
        student.nextNote();
        HAS(student.before(), "@negotiate");
        QCOMPARE(student.blocks(), "entry if.end");
        student.nextNote();
        QCOMPARE(student.block("entry"), "%mul = mul nsw i32 %items, 8\nret i32 %mul\n");
        student.clickChange("mem2reg");
        student.press(Qt::ALT | Qt::Key_Down);
        QCOMPARE(student.changers(), "inline mem2reg");
        HAS(student.after(), "@negotiate");
        student.nextNote();
        QCOMPARE(student.changers(), "inline mem2reg sccp simplifycfg");
        student.tickChange("inline");
        HAS(student.after(), "load i32, ptr %rate");
        HAS(student.after(), "@negotiate");
        student.nextNote();
        auto *presets = student.find<QComboBox>("presets");
        QTest::keyClicks(presets, "O2");
        student.settle();
        QCOMPARE(presets->currentText(), "O2");
        student.showPasses(true);
        QTest::keyClicks(student.find<QLineEdit>("passFilter"), "simplifycfg");
        student.settle();
        int places = 0;
        for (QTreeWidgetItemIterator item(student.find<PassTree>()); *item; ++item)
            places += !(*item)->isHidden() && (*item)->text(0).startsWith("simplifycfg");
        QCOMPARE(places, 8);
        student.finish();
    }

    void inlining() {
        Student student("Inlining");
        HAS(student.cli("show", {"--step", "0"}), "define internal i32 @clamp");
        student.predict("Only a return of 100");
        QCOMPARE(student.block("entry"), "ret i32 100\n");
        LACKS(student.cliHere("show"), "@clamp");
        student.nextNote();
        student.predict("No");
        HAS(student.after(), "@report");
        HAS(student.details(), "cost=360, threshold=337");
        student.nextNote();
        student.retype("    print(x + 4);\n", "");
        QCOMPARE(student.cli("show", {"--function", "finish"}).count("@print"), 9);
        student.nextNote();
        student.retype("void report", "static void report");
        HAS(student.cli("remarks"), "'report' inlined into 'finish' with (cost=-14640");
        student.nextNote();
        student.choose(Menu::Pipeline, "LLVM options");
        student.answer(student.quoted("threshold"));
        QCOMPARE(student.cli("show").count("call void @print"), 20);
        HAS(student.cli("remarks"),
            "print will not be inlined into report because its definition is unavailable");
        student.finish();
    }

    void aLoop() {
        Student student("Rotate, hoist, vectorise");
        HAS(student.block("for.body"), "load float, ptr %gain");
        HAS(student.after(), "noalias noundef %gain");
        student.predict("Not if count is 0");
        HAS(student.block("for.cond"), "br i1 %cmp, label %for.body, label %for.end");
        student.nextNote();
        HAS(student.block("entry"),
            "icmp slt i64 0, %count\nbr i1 %cmp1, label %for.body.lr.ph, label %for.end");
        HAS(student.block("for.body"), "br i1 %cmp, label %for.body,");
        student.nextNote();
        HAS(student.block("for.body.lr.ph"), "load float, ptr %gain");
        LACKS(student.block("for.body"), "%gain");
        student.predict("2 vector and 2 scalar iterations");
        for (const char *part : {"load <4 x float>", "fmul <4 x float>", "store <4 x float>", "%index, 4"})
            HAS(student.block("vector.body"), part);
        HAS(student.block("vector.ph"), "urem i64 %count, 4\n%n.vec = sub i64 %count, %n.mod.vf");
        HAS(student.block("middle.block"), "label %scalar.ph");
        HAS(student.block("scalar.ph"), "br label %for.body");
        HAS(student.block("for.body.lr.ph"),
            "icmp ult i64 %count, 4\nbr i1 %min.iters.check, label %scalar.ph");
        student.nextNote();
        student.tickChange("loop-rotate");
        LACKS(student.changers(), "licm");
        HAS(student.block("vector.body"), "load float, ptr %gain");
        student.nextNote();
        student.retype("restrict ", "");
        HAS(student.feedback(), "Not yet");
        student.retype("restrict ", "");
        LACKS(student.changers(), "licm");
        HAS(student.block("vector.memcheck"), "%found.conflict");
        student.finish();
    }

    void whyALoopDoesNotVectorise() {
        Student student("Why a loop does not vectorise");
        const QStringList remarks = student.cli("remarks", {"--pass", "loop-vectorize"}).split('\n');
        QCOMPARE(remarks.filter("vectorized loop").size(), 1);
        HAS(remarks.filter(" in add,").join('\n'), "vectorized loop");
        HAS(remarks.filter(" in sum,").join('\n'), "reorder floating-point operations");
        HAS(remarks.filter(" in spread,").join('\n'), "reduction");
        HAS(remarks.filter(" in weigh,").join('\n'), "call instruction cannot be vectorized");
        student.predict("It tests them at run time");
        HAS(student.block("vector.memcheck"), "br i1 %found.conflict, label %scalar.ph");
        student.nextNote();
        HAS(student.details(), "cannot prove it is safe to reorder floating-point operations");
        student.predict("Yes");
        HAS(student.cliWith("float", "int", "show", {"--function", "sum"}), "add <4 x i32>");
        student.nextNote();
        student.addFlag("-ffast-math");
        HAS(student.block("vector.body"), "fadd fast <4 x float>");
        HAS(student.block("middle.block"), "@llvm.vector.reduce.fadd");
        student.nextNote();
        LACKS(student.block("for.body"), "load");
        HAS(student.block("for.body"), "phi i32");
        student.retype("a[i + 1]", "a[i + 4]");
        HAS(student.block("vector.body"), "store <4 x i32>");
        student.nextNote();
        student.retype("(int x);", "(int x) " + student.quoted("return"));
        HAS(student.cli("remarks"), "'weight' inlined into 'weigh'");
        student.press(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
        HAS(textOfTable(*student.find<QAbstractItemView>("remarks")), "loop not vectorized");
        student.finish();
    }

    void registersAndSpills() {
        Student student("Registers and spills");
        const QRegularExpression load(R"(movq\s+\d*\(%rdi\), %(rbx|rbp|r1[2-5])\b)");
        QCOMPARE(student.finalCode().section("callq", 0, 0).count(load), 4);
        student.nextNote();
        QCOMPARE(student.after().count(QRegularExpression("%[1-4]:gr64 = MOV64rm")), 4);
        QVERIFY(student.find<QWidget>("pressure")->isVisible());
        student.nextNote();
        LACKS(student.after(), ":gr64");
        student.predict("2");
        student.nextNote();
        student.retype("4", "8");
        QCOMPARE(student.finalCode().section("callq", 0, 0).count("Spill"), 2);
        QCOMPARE(student.finalCode().count(QRegularExpression(R"(pushq\s+%(rbx|rbp|r1[2-5]))")), 6);
        HAS(textOfTable(*student.find<QAbstractItemView>("costs")), "Spills 2, Reloads 2");
        student.nextNote();
        LACKS(student.finalCode(), "Spill");
        QVERIFY(!student.find<QWidget>("costs")->isVisible());
        student.predict("4");
        student.nextNote();
        student.retype("long", "double");
        QCOMPARE(student.finalCode().count("Spill"), 4);
        LACKS(student.finalCode(), QRegularExpression("%xmm[1-9]"));
        LACKS(student.cliWith("= scale()", "= 1", "show", {"--function", "combine"}), "Spill");
        student.finish();
        QVERIFY(!student.find<QWidget>("costs")->isVisible());
    }

    void undefinedBehaviour() {
        Student student("Undefined behaviour and the optimiser");
        HAS(student.after(), "add nsw");
        student.predict("1");
        QCOMPARE(student.block("entry"), "ret i32 1\n");
        HAS(student.cli("check"), "Before\n  it ends with exit status 0");
        student.nextNote();
        student.choose(Menu::Investigate, "Check behaviour");
        HAS(student.closeDialog(), "Undefined behaviour: the addition at line 2 overflows");
        QCOMPARE(student.currentPass(), "early-cse");
        student.nextNote();
        student.retype("int x", "unsigned x");
        HAS(student.before(), "add i32");
        student.nextNote();
        student.predict("Nothing");
        HAS(student.before(), "icmp eq ptr %p, null");
        HAS(student.after(), "br i1 false");
        student.nextNote();
        LACKS(student.after(), "br ");
        student.retype("    int value = *p;\n", "");
        student.retype("return value;", "int value = *p;\nreturn value;");
        HAS(student.block("entry"), "br i1 %cmp");
        LACKS(student.block("entry"), "load");
        student.finish();
    }

    void bisecting() {
        Student student("Bisecting a failure");
        student.predict("1");
        QCOMPARE(student.block("entry"), "ret i32 1\n");
        QVERIFY(number(student.selection().reached()) > 150);
        student.nextNote();
        const QString command = student.quoted("clang");
        HAS(bisect(student, command), "(instcombine on set_then_clear)");
        const auto *tries = student.find<QTreeWidget>("tries");
        HAS(tries->topLevelItem(0)->text(3), "passes"); // The input
        QVERIFY(tries->topLevelItemCount() < 10);
        HAS(student.before(), "load i32, ptr %bits");
        HAS(student.after(), "ret i32 1");
        student.nextNote();
        student.tickChange("instcombine");
        HAS(bisect(student, command), "(early-cse on set_then_clear)");
        HAS(student.before(), "load i32, ptr %bits");
        HAS(student.after(), "ret i32 1");
        student.nextNote();
        student.choose(Menu::Investigate, "Check behaviour");
        HAS(student.closeDialog(), "strict aliasing");
        student.addFlag("-fno-strict-aliasing");
        QCOMPARE(student.block("entry"), "ret i32 0\n");
        student.finish();
    }

    void yourFirstPass() {
        const auto home = withVariable("HOME", scratch(""));
        Student student("Your first pass, checked");
        const QString quotedRule = student.quoted("isPowerOf2");
        student.predict("x * 8");
        student.nextNote();
        student.choose(Menu::Pipeline, "Copy the example plugin");
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return);
        student.closeDialog();
        QString code = readFile(scratch("strength/strength.cpp"));
        HAS(code.simplified(), quotedRule);
        runInTerminal(student.quoted("cmake -S"));
        student.choose(Menu::Pipeline, "Load a plugin");
        student.answer(student.quoted("libstrength.so"));
        student.clickChange("mem2reg");
        student.press(Qt::CTRL | Qt::Key_K);
        student.answer("strength");
        QTRY_VERIFY_WITH_TIMEOUT(student.tour().isDone(), 60'000);
        student.settle();
        HAS(student.after(), "mul nsw i32 %y, 7");
        student.nextNote();
        const QString wrongRule = student.quoted("isPowerOf2");
        student.predict("No");
        student.nextNote();

        QCOMPARE(student.quoted("isPowerOf2"), wrongRule);
        const auto rebuild = [&, command = student.quoted("cmake --build")] {
            writeScratch("strength/strength.cpp", code.toUtf8());
            runInTerminal(command);
            QTRY_VERIFY_WITH_TIMEOUT(student.tour().isDone(), 60'000);
            student.settle();
        };
        student.choose(Menu::Pipeline, "Check the steps of plugins");
        code.replace("return nullptr;", wrongRule + "\nreturn nullptr;");
        rebuild();
        HAS(student.after(), "shl i32 %y, 2");
        HAS(student.message(), "%y = ");
        QCOMPARE(student.window->document.failure().has_value(), false);
        student.nextNote();
        code.replace(wrongRule,
                     QString(wrongRule).replace(student.quoted("factor.log"), student.quoted("1).log")));
        rebuild();
        QCOMPARE(student.message(), "");
        HAS(student.window->statusBar()->currentMessage(), "Wrong: 0. Undecided: 0.");
        HAS(student.cli("check", {"--json"}), "not a proof");
        student.finish();
    }

    void mlirToMachineCode() {
        if (QStandardPaths::findExecutable(llvmTool("mlir-opt")).isEmpty())
            QSKIP("mlir-22-tools is not installed");
        Student student("MLIR to machine code");
        HAS(student.text(), "mlir-22-tools");
        student.predict("Three");
        QCOMPARE(student.after().count("affine.for"), 3);
        QCOMPARE(student.after().count("arith.mulf"), 1);
        QCOMPARE(student.after().count("arith.addf"), 1);
        student.nextNote();
        QCOMPARE(student.after().count("scf.for"), 3);
        student.predict("In a block argument");
        HAS(student.after(), "^bb1(%0: index)");
        QCOMPARE(student.after().count("cf.br ^bb1("), 2);
        student.nextNote();
        student.predict("21");
        const QString header = student.after().section('\n', 0, 0);
        QCOMPARE(header.count("ptr %"), 3 * 2);
        QCOMPARE(header.count("i64 %"), 3 * 5);
        QCOMPARE(student.after().count("phi i64"), 3);
        student.nextNote();
        QCOMPARE(student.before().count("fmul"), 1);
        QCOMPARE(student.after().count("fmul"), 8);
        QCOMPARE(student.finalCode().count("mulss"), 8);
        QCOMPARE(student.finalCode().count("addss"), 8);
        student.nextNote();
        student.tickChange("convert-scf-to-cf");
        HAS(student.message(), "is not translated to LLVM IR");
        QCOMPARE(student.finalCode().count("scf.for"), 3);
        student.finish();
    }
};

QTEST_MAIN(LessonsTest)
#include "lessons.moc"
