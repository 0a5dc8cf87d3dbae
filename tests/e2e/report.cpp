/// `irscope-cli report` gives commands that do what it says of them, when they are run by hand.
#include "support/bisect_fixture.h"

#include <QDir>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

QJsonObject report(const QStringList &arguments) {
    static int count = 0;
    return cliJson(arguments + QStringList{"-o", scratch("report " + QString::number(++count))});
}

QString pathIn(const QJsonObject &report, const QString &name) {
    return QDir(report["folder"].toString()).filePath(name);
}

QByteArray textOf(const QJsonObject &report) {
    return readFile(pathIn(report, "report.md")) + report["error"].toString().toUtf8();
}

Outcome reproduce(const QJsonObject &report, const QString &script = "reproduce.sh") {
    return run("env", {"LLVM_DISABLE_SYMBOLIZATION=1", pathIn(report, script)});
}

/// Without names, comments and dead functions, by LLVM's own means.
QByteArray stripped(const QString &path) {
    static const QRegularExpression comment(" *; .*");
    return QString(run(llvmTool("opt"), {"-passes=globaldce,strip", "-S", path}).out)
        .remove(comment)
        .remove(source("tests/cases/sources") + '/') // A report leaves out the folder.
        .toUtf8();
}

} // namespace

class ReportsTest : public QObject {
    Q_OBJECT

private slots:
    void aCrashInO2CrashesPlainOpt() {
        const QString program =
            writeScratch("mean.c", "unsigned mean(unsigned *p, unsigned n) { unsigned s = 0;\n"
                                   "for (unsigned i = 0; i < n; ++i) s += p[i]; return s / n; }");
        const QJsonObject result = report({"report", program, "--load-pass-plugin", faultyPlugin(),
                                           "--cpu=native", "--llvm-option=-faulty-hide=choke"});
        QVERIFY2(result["reproducer"] == "pass", textOf(result));
        QCOMPARE(result["unit"], "mean");
        const Outcome byHand = run(llvmTool("opt"), {"-load-pass-plugin", faultyPlugin(), "-passes=choke",
                                                     "-disable-output", pathIn(result, "before.ll")});
        QCOMPARE(byHand.status, -1);
        QVERIFY(reproduce(result).err.contains("on function \"mean\""));
        QVERIFY(result["command"].toString().contains("-mcpu=native"));
        QVERIFY(textOf(result).contains("crashed (SIGSEGV)"));
        QVERIFY2(readFile(pathIn(result, "output.txt")).contains("crash<1>"), textOf(result));
    }

    void eachKindOfFailureIsReproduced_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("printed");
        QTest::newRow("segfault") << QStringList() << "the same crash" << "Stack dump";
        QTest::newRow("give-up") << QStringList() << "the same error" << "LLVM ERROR: cannot divide (in g)";
        QTest::newRow("quit") << QStringList() << "the same early exit" << "";
        QTest::newRow("stall") << QStringList("--timeout=3") << "the same hang" << "on function \"g\"";
        QTest::newRow("devour") << QStringList("--memory-limit=200") << "the same lack of memory"
                                << "out of memory";
        QTest::newRow("hoist-blindly")
            << QStringList("--verify-each") << "the same invalid code" << "does not dominate";
        QTest::newRow("behead") << QStringList("--step=4") << "the same invalid code"
                                << "does not have terminator";
    }

    void eachKindOfFailureIsReproduced() {
        QFETCH(QStringList, options);
        QFETCH(QString, verdict);
        QFETCH(QString, printed);
        const QJsonObject result =
            report(onDividing("report", QString("dce,") + QTest::currentDataTag()) + options);
        QVERIFY2(textOf(result).contains("Reproduced by the pass alone: opt on before.ll gives " +
                                         verdict.toUtf8()),
                 textOf(result));
        QCOMPARE(result["pass"], QTest::currentDataTag());
        QVERIFY(reproduce(result).err.contains(printed.toUtf8()));
        QCOMPARE(strings(result["files"]).contains("after.ll"), verdict.contains("invalid"));
    }

    void aFailureThatNeedsEarlierPassesGetsThePrefix() {
        const QJsonObject result =
            report(onDividing("report", "function(dce,arm),function(detonate),globaldce") << "--skip=2");
        QVERIFY2(result["reproducer"] == "prefix", textOf(result));
        QVERIFY(textOf(result).contains("but not by the pass alone"));
        QVERIFY(result["command"].toString().contains("-opt-bisect=1,3-5"));
        QVERIFY(reproduce(result).err.contains("Stack dump"));
    }

    void aPassWithoutANameGetsThePreset() {
        const QJsonObject result =
            report(onDividing("report", "default<O2>") << "--llvm-option=-faulty-hide=give-up"
                                                       << "--llvm-option=-faulty-nameless");
        QVERIFY2(result["reproducer"] == "prefix", textOf(result));
        QVERIFY(result["command"].toString().contains("default<O2>"));
        QVERIFY(reproduce(result).err.contains("cannot divide"));
    }

    void whatDoesNotReproduceIsSaidNotTo() {
        const QJsonObject result = report(onDividing("report", "spare-opt") << "--reduce");
        QVERIFY(result["reproducer"].isNull() && result["command"].isNull());
        QVERIFY(textOf(result).contains("Not reproduced"));
        QVERIFY(textOf(result).contains("libfaulty-passes.so 0x"));
        QCOMPARE(result["error"], "it cannot be reduced: no command reproduces the failure");
        QCOMPARE(reproduce(result).status, 0);
    }

    void anotherCrashIsNotTakenForTheSame() {
        // On all functions the pass would first crash on h, in another place.
        const QString module =
            writeScratch("h.ll", QByteArray("define void @h() {\n  ret void\n}\n") + dividing);
        const QJsonObject result =
            report({"report", module, "--passes=choke", "--skip=1", "--load-pass-plugin", faultyPlugin()});
        QVERIFY2(result["reproducer"] == "pass", textOf(result));
        QVERIFY(reproduce(result).err.contains("on function \"g\""));
    }

    void ordinaryStepsOfO2GiveTheSameChange() {
        const QString module = unoptimised("checksums.c");
        const QJsonArray steps = cliJson({"steps", module})["steps"].toArray();
        QMap<QString, QList<int>> changes;
        for (const QJsonValueConstRef step : steps)
            if (step.toObject()["status"] == "changed")
                changes[step.toObject()["pass"].toString()] << step.toObject()["index"].toInt();
        QRandomGenerator random(5);
        for (const char *pass : {"instcombine", "gvn", "loop-rotate", "inline", "lcssa", "globalopt"}) {
            const QList<int> &indices = changes[pass];
            QVERIFY2(!indices.isEmpty(), pass);
            const QString step = QString::number(indices.at(random.bounded(indices.size())));
            const QJsonObject result = report({"report", module, "--step", step});
            QVERIFY2(result["reproducer"] == "pass", textOf(result));
            QCOMPARE(reproduce(result).status, 0);
            QCOMPARE(cli({"export", module, "--step", step, "-o", scratch("wanted.ll")}).status, 0);
            QCOMPARE(stripped(pathIn(result, "out.ll")), stripped(scratch("wanted.ll")));
            QVERIFY(stripped(pathIn(result, "before.ll")) != stripped(scratch("wanted.ll")));
        }
    }

    void thePrefixStopsAtTheStep() {
        const QStringList run = {unoptimised("checksums.c"), "--load-pass-plugin", faultyPlugin(),
                                 "--llvm-option=-faulty-hide=miscompile", "--llvm-option=-faulty-nameless"};
        int step = 0;
        for (const QJsonValueConstRef each : cliJson(QStringList("steps") + run)["steps"].toArray())
            if (step == 0 && each.toObject()["pass"] == "Nameless" && each.toObject()["status"] == "changed")
                step = each.toObject()["index"].toInt();
        const QJsonObject result = report(QStringList("report") + run << "--step" << QString::number(step));
        QVERIFY2(result["reproducer"] == "prefix", textOf(result));
        QCOMPARE(reproduce(result).status, 0);
        QCOMPARE(stripped(pathIn(result, "out.ll")), stripped(pathIn(result, "after.ll")));
    }

    void gpuStepsGetTheirOwnTools() {
        const QStringList run = {twoKernels(), "--target=vulkan",
                                 "--spirv-passes=--merge-blocks --strip-debug"};
        const QJsonArray steps = cliJson(QStringList("steps") + run)["steps"].toArray();
        const auto reportOn = [&](qsizetype index) {
            return report(QStringList("report") + run << "--step" << QString::number(index + 1));
        };
        const QStringList passes = strings(steps, "pass");
        for (const auto &[pass, word] :
             {std::pair("map-resources", "libirscope-passes.so"),
              {"strip-debug", "spirv-opt --target-env=vulkan1.3 --strip-debug before.spv"}}) {
            const QJsonObject result = reportOn(passes.lastIndexOf(pass));
            QVERIFY2(result["command"].toString().contains(word), textOf(result));
            QCOMPARE(reproduce(result).status, 0);
        }
        QVERIFY(textOf(reportOn(passes.indexOf("spirv-backend"))).contains("no program but irscope"));

        const QJsonObject openCl = report(
            {"report", run.front(), "--target=opencl", "--passes=", "--step",
             QString::number(
                 cliJson({"steps", run.front(), "--target=opencl", "--passes="})["steps"].toArray().size())});
        QVERIFY2(openCl["command"].toString().contains("llc"), textOf(openCl));
        QCOMPARE(reproduce(openCl).status, 0);
    }

    void aSpirvStepGivesTheSameBinary() {
        const QStringList run = {source("tests/cases/gpu/blur.comp"),
                                 "--passes=--merge-blocks --ssa-rewrite"};
        const QJsonObject result = report(QStringList("report") + run << "--step=2");
        QCOMPARE(reproduce(result).status, 0);
        QCOMPARE(cli(QStringList("export") + run << "-o" << scratch("wanted.spv")).status, 0);
        QCOMPARE(readFile(pathIn(result, "out.spv")), readFile(scratch("wanted.spv")));
    }

    void aBackEndFailureGetsLlc() {
        const QJsonObject result = report({"report", source("tests/cases/inputs/spirv64-export-fatal.ll"),
                                           "--target=opencl", "--passes=", "--disable=legalize-vectors"});
        QVERIFY2(result["reproducer"] == "back-end", textOf(result));
        QVERIFY(reproduce(result).err.contains("LLVM ERROR"));
    }

    void reducingKeepsTheSameCrash() {
        const QJsonObject result = report(onDividing("report", "choke") << "--reduce");
        QVERIFY2(result["reduced"] == "reduced.ll", textOf(result));
        const QByteArray reduced = readFile(pathIn(result, "reduced.ll"));
        QVERIFY2(reduced.contains("udiv") && !reduced.contains("xor") && !reduced.contains("@f"), reduced);
        QVERIFY(reproduce(result, "reproduce-reduced.sh").err.contains("Stack dump"));
    }

    void attributesThatTheReaderResetsAreNoDifference() {
        const QString program = source("tests/cases/faults/report-denies-single-pass.c");
        const QJsonObject result = report({"report", program, "--passes=module(default<O2>)", "--step=10"});
        QCOMPARE(result["pass"], "early-cse");
        QVERIFY2(result["reproducer"] == "pass", textOf(result));
        QCOMPARE(reproduce(result).status, 0);
        QCOMPARE(stripped(pathIn(result, "out.ll")), stripped(pathIn(result, "after.ll")));
    }

    void whatDependsOnTheModulesPastIsNoDifference_data() {
        QTest::addColumn<QByteArray>("module");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<int>("step");
        const QByteArray printing = R"(@text = private constant [3 x i8] c"a\0A\00"
declare i32 @printf(ptr, ...)
define void @f() {
  call i32 (ptr, ...) @printf(ptr @text)
  ret void
}
)";
        const QByteArray body = printing.mid(printing.indexOf("define"));
        // Each call becomes one of puts, with a new global: @str, @str.1 and @str.2.
        QTest::newRow("suffix of a new global")
            << printing + QByteArray(body).replace("@f", "@g") + QByteArray(body).replace("@f", "@h")
            << "instcombine<no-verify-fixpoint>" << 3;
        QTest::newRow("comdat of a dead function")
            << QByteArray("$g = comdat any\ndefine linkonce_odr void @g() comdat {\n  ret void\n}\n"
                          "define void @f() {\n  call void @g()\n  ret void\n}\n")
            << "cgscc(inline,no-op-cgscc)" << 3;
        QTest::newRow("type of a dead function")
            << QByteArray("%dead = type { i8 }\ndefine internal void @g(%dead %x) {\n  ret void\n}\n"
                          "define void @f() {\n  call void @g(%dead poison)\n  ret void\n}\n")
            << "cgscc(inline,no-op-cgscc)" << 3;
    }

    void whatDependsOnTheModulesPastIsNoDifference() {
        QFETCH(QByteArray, module);
        QFETCH(QString, passes);
        QFETCH(int, step);
        const QJsonObject result = report({"report", writeScratch("past.ll", module), "--passes=" + passes,
                                           "--step", QString::number(step)});
        QVERIFY2(result["reproducer"] == "pass", textOf(result));
        QVERIFY(readFile(pathIn(result, "before.ll")) != readFile(pathIn(result, "after.ll")));
    }

    void wrongCodeIsFoundReportedAndReduced() {
        const QString module = writeScratch("wrong.ll", R"(define i32 @unrelated(i32 %x) {
  %y = mul i32 %x, 7
  ret i32 %y
}
define i32 @main() {
  %zero = xor i32 5, 5
  ret i32 %zero
}
)");
        const QJsonObject result =
            report({"report", module, "--passes=no-op-function,miscompile", "--load-pass-plugin",
                    faultyPlugin(), "--test", llvmTool("lli") + " -force-interpreter {}", "--reduce"});
        QVERIFY2(result["reduced"] == "reduced.ll", textOf(result));
        QCOMPARE(result["pass"], "miscompile");
        QCOMPARE(result["unit"], "main");
        QCOMPARE(result["reproducer"], "pass");
        QVERIFY(!readFile(pathIn(result, "reduced.ll")).contains("unrelated"));
        QCOMPARE(run(llvmTool("lli"), {pathIn(result, "reduced.ll")}).status, 0);
        QCOMPARE(reproduce(result, "reproduce-reduced.sh").status, 0);
        QVERIFY(run(llvmTool("lli"), {pathIn(result, "out.ll")}).status > 0);
        QCOMPARE(run(pathIn(result, "interesting.sh"), {pathIn(result, "reduced.ll")}).status, 0);
        QVERIFY(run(pathIn(result, "interesting.sh"), {pathIn(result, "out.ll")}).status != 0);
    }

    void theTestMustPassBeforeTheStepAndFailAfterIt() {
        const auto outcome = [](const QStringList &options) {
            return cli(onDividing("report", "miscompile,dce") + options << "-o" << scratch("tested"));
        };
        QVERIFY(outcome({"--test=grep -q xor {}", "--step=1"})
                    .err.contains("the test still passes after step 1"));
        QVERIFY(outcome({"--test=grep -q xor {}", "--step=4"})
                    .err.contains("the test does not pass before step 4"));
        QCOMPARE(outcome({"--test=true", "--as=spv"}).status, 2);
        QCOMPARE(outcome({"--as=o", "--step=1"}).status, 2);
        QVERIFY(!QFileInfo::exists(scratch("tested")));
    }

    void theTestCanTakeAnObjectFile() {
        const QJsonObject result =
            report({"report", source("tests/cases/faults/report-denies-single-pass.c"), "--as=o", "--test",
                    llvmTool("clang") + " {} -o {}.out && {}.out"});
        QVERIFY2(result["reproducer"] == "pass", textOf(result));
        QCOMPARE(result["unit"], "grows");
        QCOMPARE(run(pathIn(result, "test.sh"), {pathIn(result, "before.ll")}).status, 0);
        QCOMPARE(run(pathIn(result, "test.sh"), {pathIn(result, "after.ll")}).status, 1);
    }

    void namesStayInertAndNothingIsLost() {
        const QString folder = scratch("a b'c\"d $(touch pwned)");
        QVERIFY(QDir().mkpath(folder));
        const QString plugin = folder + "/$(touch pwned)'.so";
        QVERIFY(QFile::copy(faultyPlugin(), plugin));
        const QString module = writeScratch(
            "names.ll", QByteArray(dividing).replace("@g", "@\"'$(touch pwned)\\22 ``` crashed (SIGILL)\""));
        const QStringList arguments = {"report", module, "--passes=give-up", "--load-pass-plugin", plugin,
                                       "-o",     folder};
        const QJsonObject first = cliJson(arguments);
        QCOMPARE(first["folder"], folder);
        QVERIFY2(first["reproducer"] == "pass", textOf(first));
        QVERIFY(reproduce(first).err.contains("cannot divide (in '$(touch pwned)\""));
        QVERIFY(textOf(first).contains("````\n"));
        QVERIFY(!QFileInfo::exists(folder + "/pwned"));

        QFile mine(folder + "/before.ll");
        QVERIFY(mine.open(QIODevice::WriteOnly) && mine.write("precious") > 0 && mine.flush());
        QCOMPARE(cliJson(arguments)["folder"], folder + "/step-2");
        QCOMPARE(cliJson(arguments)["folder"], folder + "/step-2-2");
        QCOMPARE(readFile(mine.fileName()), "precious");
    }

    void whatCannotBeReportedIsRefused() {
        const auto refusal = [](const QStringList &options, const QString &folder = scratch("unused")) {
            const Outcome outcome = cli(onDividing("report", "dce") + options << "-o" << folder);
            return QString::number(outcome.status) + ' ' + outcome.err;
        };
        QCOMPARE(refusal({}), "2 irscope: no step has failed, so choose one with --step\n");
        QVERIFY(refusal({"--step=0"}).startsWith("2 irscope: step 0 is the input"));
        QVERIFY(refusal({"--step=9"}).startsWith("1 irscope: there is no step 9"));
        QVERIFY(refusal({"--step=1", "--skip=1"}).contains("is skipped"));
        QVERIFY(refusal({"--step=1"}, writeScratch("file", "x") + "/in").contains("is a file, not a folder"));
        QVERIFY(!QFileInfo::exists(scratch("unused")));
    }
};

QTEST_GUILESS_MAIN(ReportsTest)
#include "report.moc"
