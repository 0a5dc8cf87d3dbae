/// A change goes on the pass that made it, also where the dump of that pass is unusual or shows it only in
/// part.
#include "fixture.h"
#include "support/cli.h"

#include <QJsonDocument>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

std::vector<StepIndex> stepsOfPass(const Trace &trace, const std::string &pass, const std::string &unit) {
    std::vector<StepIndex> steps;
    for (StepIndex step{1}; step <= trace.latest(); step = next(step))
        if (trace[trace[step].start.pass] == pass && trace[trace[step].start.unit] == unit)
            steps.push_back(step);
    return steps;
}

/// The passes that changed a function or global, in order.
QStringList changersOf(const Trace &trace, const std::string &name) {
    QStringList passes;
    for (StepIndex step{1}; step <= trace.latest(); step = next(step))
        for (const ValueId id : trace[step].changed)
            if (trace.nameAt(id, step) == name)
                passes << QString::fromStdString(trace[trace[step].start.pass]);
    return passes;
}

/// The last definition of a function in a text.
QString definitionIn(const QString &text, const QString &function) {
    const qsizetype begin = text.lastIndexOf("define ", text.lastIndexOf(" @" + function + '('));
    return text.mid(begin, text.indexOf("\n}\n", begin) + 3 - begin);
}

} // namespace

class BlameTest : public QObject {
    Q_OBJECT

private slots:
    void aDeclarationThatNoDumpShowsKeepsItsName() {
        const QString module = logCase("short-lived-call.ll");
        const QString log = writeScratch("a.log", optLog(module, "default<O2>", {"-print-changed"}));
        QCOMPARE(cli({"steps", log}).status, 0);
        const std::unique_ptr<Run> logged = traced(log);
        const Trace &trace = *logged->trace();
        QCOMPARE(changersOf(trace, "llvm.smin.i32"),
                 changersOf(*traced(module, "default<O2>")->trace(), "llvm.smin.i32"));
        QVERIFY(
            textAt(trace, "count", stepsOfPass(trace, "licm", "count").front()).contains("@llvm.smin.i32("));
    }

    void aFunctionOutlivesTheStepThatCreatedIt() {
        const QString log = logCase("short-lived-function.log");
        QCOMPARE(cli({"steps", log, "--json"}).status, 0);
        QVERIFY(cli({"show", log, "--function", "ping", "--step", "1"}).out.contains("call void @pong()"));
    }

    void aRegionPassGetsItsOwnChanges_data() {
        QTest::addColumn<QString>("options");
        for (const char *options : {"-print-after-all", "-print-before-all -print-after-all",
                                    "-print-after-all -print-module-scope"})
            QTest::newRow(options) << options;
    }

    void aRegionPassGetsItsOwnChanges() {
        QFETCH(QString, options);
        const std::unique_ptr<Run> run = tracedLog(regionLog(options.split(' ')));
        QVERIFY(!run->failure() && run->warnings().empty());
        const Trace &trace = *run->trace();
        const QString before = regionLog({"-print-before=amdgpu-annotate-uniform"});
        const QString after = regionLog({"-print-after=amdgpu-annotate-uniform"});
        for (const auto &[function, regions] : {std::pair("named", 1), {"numbered", 2}}) {
            QCOMPARE(changersOf(trace, function).count("structurizecfg"), regions);
            const std::vector<StepIndex> steps = stepsOfPass(trace, "structurizecfg", function);
            QCOMPARE(std::ssize(steps), regions + 1);
            QCOMPARE(textAt(trace, function, steps.front()).count("\nFlow"), 1);
            QCOMPARE(withoutTags(textAt(trace, function, steps.back())),
                     withoutTags(definitionIn(before, function)));
            QCOMPARE(withoutTags(textAt(trace, function, next(steps.back()))),
                     withoutTags(definitionIn(after, function)));
            for (const StepIndex step : steps)
                QVERIFY(trace.outputOf(step).output.empty() &&
                        !textAt(trace, function, step).contains("outside"));
        }
    }

    void regionsOfUnknownFunctionsStayApart() {
        const std::unique_ptr<Run> run = tracedLog(regionLog({"-print-after=structurizecfg"}));
        QCOMPARE(run->trace()->functions().size(), 2U);
        QCOMPARE(stepsOfPass(*run->trace(), "structurizecfg", "[unknown]").size(), 2U);
        QCOMPARE(stepsOfPass(*run->trace(), "structurizecfg", "[unknown 2]").size(), 3U);
    }

    void theOutlinerGetsItsOwnChanges_data() {
        QTest::addColumn<QString>("options");
        for (const char *options :
             {"-print-after-all", "-print-before-all", "-print-before-all -print-after-all",
              "-print-after-all -print-module-scope"})
            QTest::newRow(options) << options;
    }

    void theOutlinerGetsItsOwnChanges() {
        QFETCH(QString, options);
        const std::unique_ptr<Run> run = tracedLog(outlinerLog(options.split(' ')));
        const Trace &trace = *run->trace();
        for (const char *function : {"f", "g", "OUTLINED_FUNCTION_0"})
            QCOMPARE(changersOf(trace, function).last(), "machine-outliner");
        QVERIFY(!changersOf(trace, "h").contains("machine-outliner"));
        QVERIFY(textAt(trace, "f", trace.latest()).contains("@OUTLINED_FUNCTION_0"));
    }

    void thePassAfterTheOutlinerKeepsItsChanges() {
        // The next pass is made to change h, which the outliner left alone.
        QByteArray log = outlinerLog({"-print-after-all"});
        const qsizetype start = log.indexOf("(machine-outliner)");
        log = log.left(start) + log.mid(start).replace("EORWrs", "EORWrr");
        const std::unique_ptr<Run> run = tracedLog(log);
        QCOMPARE(changersOf(*run->trace(), "h").last(), "aarch64-sls-hardening");
        QCOMPARE(changersOf(*run->trace(), "f").last(), "machine-outliner");
    }

    void anOutlinerThatTheLogLeavesOutGetsAStep() {
        const std::unique_ptr<Run> run =
            tracedLog(outlinerLog({"-print-after=machine-sanmd,aarch64-sls-hardening"}));
        for (const char *function : {"f", "g", "OUTLINED_FUNCTION_0"})
            QCOMPARE(changersOf(*run->trace(), function), QStringList{"[not logged]"});
    }

    void debugifyGetsItsOwnChanges() {
        const std::unique_ptr<Run> run = tracedLog(
            logOf(llvmTool("llc"), {sampleModule(), "-o", scratch("a.s"), "-debugify-and-strip-all-safe",
                                    "-print-after=finalize-isel,mir-debugify,opt-phis"}));
        QVERIFY(changersOf(*run->trace(), "square").contains("mir-debugify"));
    }

    void aStepSaysWhenItsChangeMayBeAnothers_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<bool>("isAmbiguous");
        const QString passes = "finalize-isel,mir-debugify,mir-strip-debug,dead-mi-elimination,greedy";
        const QString debugify = "-debugify-and-strip-all-safe";
        QTest::newRow("after") << QStringList{debugify, "-print-after=" + passes} << true;
        QTest::newRow("before") << QStringList{debugify, "-print-before=" + passes} << true;
        QTest::newRow("before the outliner")
            << QStringList{"-print-before=greedy,machine-outliner,aarch64-sls-hardening"} << true;
        QTest::newRow("after the outliner")
            << QStringList{"-print-after=greedy,machine-outliner,aarch64-sls-hardening"} << false;
        QTest::newRow("both") << QStringList{"-print-before-all", "-print-after-all"} << false;
    }

    void aStepSaysWhenItsChangeMayBeAnothers() {
        QFETCH(QStringList, options);
        QFETCH(bool, isAmbiguous);
        const std::unique_ptr<Run> run = tracedLog(outlinerLog(options));
        QVERIFY(!run->failure());
        const Trace &trace = *run->trace();
        bool saysSo = false;
        for (StepIndex step{1}; step <= trace.latest(); step = next(step))
            if (trace.outputOf(step).output.find("have no machine code") != std::string::npos) {
                QVERIFY(!trace[step].changed.empty());
                saysSo = true;
            }
        QCOMPARE(saysSo, isAmbiguous);
    }

    void theInlinerRemovesADeadFunctionInDumpsOfTheModule() {
        const QString module = writeScratch("dead.ll", R"(
define internal i32 @callee(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @caller(i32 %x) {
  %y = call i32 @callee(i32 %x)
  ret i32 %y
}
)");
        const std::unique_ptr<Run> run = tracedLog(optLog(module, "cgscc(inline,function(sroa)),globaldce",
                                                          {"-print-after-all", "-print-module-scope"}));
        QCOMPARE(stepsOf(*run).filter(" changed"), QStringList{"inline caller changed"});
    }

    void aBannerInQuotedSourceIsNoStep() {
        const auto stepsWith = [](const QByteArray &comment) {
            const QString path =
                writeScratch("quoted.c", "int f(int x) { return x + 1; } // " + comment + '\n');
            const std::unique_ptr<Run> run = tracedLog(
                logOf(llvmTool("clang"), {"-O1", "-c", path, "-o", scratch("a.o"), "-Rpass-analysis=.",
                                          "-mllvm", "-print-after=sroa,instcombine"}));
            return run->failure() ? QStringList() : stepsOf(*run);
        };
        const QStringList steps = stepsWith("nothing");
        QVERIFY(!steps.isEmpty());
        QCOMPARE(stepsWith("*** IR Dump After GVNPass on f ***"), steps);
        QCOMPARE(stepsWith("*** IR Dump Before or *** IR Dump After"), steps);
    }

    void labelsInCommentsOpenBlocks() {
        const QString log = logCase("commented-labels.log");
        const QJsonObject graph =
            QJsonDocument::fromJson(cli({"graph", log, "--step", "2", "--format", "json"}).out).object();
        QCOMPARE(graph["nodes"].toArray().size(), 3);
        QCOMPARE(graph["edges"].toArray().size(), 3);
        QCOMPARE(textAt(*traced(log)->trace(), "shade", StepIndex{2}),
                 "; Function Attrs: nounwind\n" + definitionIn(readFile(log), "shade"));
    }

    void oldVersionsKeepTheirNumbersAndLoops() {
        const QString log = logCase("old-llvm.log");
        const std::unique_ptr<Run> run = traced(log);
        QCOMPARE(stepsOf(*run), (QStringList{"Force set function attributes [module] unchanged",
                                             "Canonicalize natural loops sum unchanged",
                                             "Induction Variable Simplification sum changed",
                                             "Dead Store Elimination sum unchanged"}));
        // The unreachable block is shown with the number that its successor knows it by.
        QCOMPARE(textAt(*run->trace(), "sum", StepIndex{3}).replace("\n\n9:", "\n  "),
                 definitionIn(readFile(log), "sum"));
    }
};

QTEST_GUILESS_MAIN(BlameTest)
#include "blame.moc"
