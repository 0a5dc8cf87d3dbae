/// `irscope-cli bisect` and `--verify-each` find the step that is to blame.
#include "support/bisect_fixture.h"

#include <QDir>
#include <QProcess>
#include <QTest>

#include <bit>
#include <csignal>

using namespace irscope::test;

namespace {

// Steps 1 to 4 are on f, and 5 to 8 on g. Those that change something are 2 and 5 to 8.
const char *const fourPasses = "function(dce,instsimplify,miscompile,simplifycfg)";

QStringList bisectWith(const QString &test, const QString &passes = fourPasses) {
    return onDividing("bisect", passes) << "--test" << test;
}

QJsonObject firstStep(const QJsonArray &steps, const QString &pass) {
    for (const QJsonValueConstRef step : steps)
        if (step.toObject()["pass"] == pass && step.toObject()["status"] == "changed")
            return step.toObject();
    qFatal("%s changes nothing", qPrintable(pass));
}

} // namespace

class BisectingTest : public QObject {
    Q_OBJECT

private slots:
    void aWrongPassHiddenInO2IsFoundByRunningTheProgram() {
        const QStringList run = {source("tests/cases/sources/checksums.c"), "--load-pass-plugin",
                                 faultyPlugin(), "--llvm-option=-faulty-hide=miscompile"};
        const QJsonArray steps = cliJson(QStringList("steps") + run)["steps"].toArray();
        const QJsonObject guilty = firstStep(steps, "miscompile");
        const QStringList test = {"--as", "o", "--test", llvmTool("clang") + " {} -o {}.exe && {}.exe"};
        const QJsonObject found = cliJson(QStringList("bisect") + run + test);
        QVERIFY2(found["error"].isNull(), qPrintable(found["error"].toString()));
        QCOMPARE(found["step"], guilty["index"]);
        QCOMPARE(found["pass"], "miscompile");
        QCOMPARE(found["unit"], "crc32");
        const QStringList tried = strings(found["tries"], "step");
        QCOMPARE(tried.first(), "0");
        QCOMPARE(tried[1], QString::number(steps.size()));
        QCOMPARE(strings(found["tries"], "output").first(), "091e01de cbf43926\n");
        QVERIFY(tried.size() <=
                3 + int(std::bit_width(std::size_t(strings(steps, "status").count("changed")))));

        const Outcome without = cli(QStringList("bisect") + run + test << "--disable" << "miscompile");
        QVERIFY2(without.err.contains("still passes after the last step"), without.err);
    }

    void eachEndingHasItsMessage_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char *name, const QStringList &arguments, int status, const char *message) {
            QTest::newRow(name) << arguments << status << message;
        };
        row("found", bisectWith("grep -q xor {}"), 0, "first fails after step 7 (miscompile on g).");
        row("without {}", bisectWith("grep -q xor"), 0, "first fails after step 7 ");
        row("bitcode", bisectWith(llvmTool("llvm-dis") + " < {} | grep xor") << "--as=.BC", 0,
            "after step 7 ");
        row("signal", bisectWith("grep -q xor {} || kill -SEGV $$"), 0, "fails (SIGSEGV)");
        row("hang", bisectWith("grep -q 'next:' {} || sleep 1000") << "--test-timeout=2", 0,
            "step 8 (simplifycfg on g): fails (still running after 2 s)");
        row("up to a step", bisectWith("grep -q xor {}") << "--step=6", 1, "still passes");
        row("input fails", bisectWith("echo the reason; false"), 1,
            "irscope: the test already fails on the input (exit status 1)");
        row("its output", bisectWith("echo the reason; : {}; false"), 1, "the reason\nirscope: ");
        row("last passes", bisectWith("true"), 1, "still passes after the last step");
        row("no steps", bisectWith("true", ""), 1, "there is no step to search");
        row("not found", bisectWith("irscope-no-such-program {}"), 1, "the shell did not find a program");
        row("not executable", bisectWith("{}"), 1, "the shell could not execute a program");
        row("never tells", bisectWith(": {}; exit 125"), 1, "can tell neither");
        row("hole beside", bisectWith("case {} in *-5.ll) exit 125; esac; grep -q xor {}"), 0,
            "after step 7 ");
        row("hole before", bisectWith("case {} in *-6.ll) exit 125; esac; grep -q xor {}"), 1,
            "which of 2 it is, from step 6 (instsimplify on g) to step 7 (miscompile on g)");
        row("holes to the end", bisectWith("grep -q xor {} || exit 125"), 1, "passes as far as step 6 ");
        row("crash later", bisectWith("grep -q xor {}", "miscompile,choke"), 3, "first fails after step 3 ");
        row("crash only", bisectWith("true", "dce,choke"), 3,
            "passes until the run stops, in step 4 (choke on g)");
        row("invalid steps", bisectWith("true", "dce,hoist-blindly"), 3, "cannot tell (not exported: ");
        row("empty", bisectWith(" "), 2, "the test command is empty");
        row("format", bisectWith("true") << "--as=exe", 2, "use .ll, .bc");
        row("limit", bisectWith("true") << "--test-timeout=soon", 2, "--test-timeout takes a number");
        row("no test", onDividing("bisect", "dce"), 2, "--test is required");
        row("IR of SPIR-V", {"bisect", source("tests/cases/gpu/blur.comp"), "--test=true", "--as=ll"}, 1,
            "can be exported only as .spv or .spvasm");
    }

    void eachEndingHasItsMessage() {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Outcome outcome = cli(arguments);
        QVERIFY2((outcome.err + outcome.out).contains(message.toUtf8()), outcome.err + outcome.out);
        QCOMPARE(outcome.status, status);
    }

    void anOpenRangeNamesNoStep() {
        const QJsonObject result =
            cliJson(bisectWith("case {} in *-[56].ll) exit 125; esac; grep -q xor {}"));
        QVERIFY(result["step"].isNull() && result["error"].isString());
        QCOMPARE(strings(result["suspects"]), (QStringList{"5", "6", "7"}));
    }

    void aChangeToAnotherFunctionIsBlamedOnItsOwnStep() {
        // Run on g alone, meddle drops the nsw in f.
        const QJsonObject result =
            cliJson(bisectWith("grep -q nsw {}", "function(meddle,no-op-function),function(instsimplify)")
                    << "--skip=1");
        QCOMPARE(result["step"], 3);
        QCOMPARE(result["pass"], "meddle");
    }

    void namesStayInert() {
        const QString folder = scratch("a b'c\"d $(touch pwned) `touch pwned`");
        QVERIFY(QDir().mkpath(folder));
        QFile input(folder + "/$(touch pwned) 'x\".ll");
        QVERIFY(input.open(QIODevice::WriteOnly));
        input.write(QByteArray(dividing).replace("@g", "@\"'$(touch pwned)\\22\""));
        input.close();
        const Outcome outcome =
            run("env", {"-C", scratch(""), "TMPDIR=" + folder, built("bin/irscope-cli"), "bisect",
                        input.fileName(), "--passes=miscompile", "--load-pass-plugin", faultyPlugin(),
                        "--test", "test -f \"{}\" && test -f '{}' && grep -q xor {}"});
        QVERIFY2(outcome.out.contains("step 2 (miscompile on '$(touch pwned)\")"), outcome.err);
        QVERIFY(!QFileInfo::exists(scratch("pwned")));
        QCOMPARE(QDir(folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).size(), 1);
    }

    void theCommandEndsWithTheProgram_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("SIGTERM") << SIGTERM;
        QTest::newRow("SIGKILL") << SIGKILL;
    }

    void theCommandEndsWithTheProgram() {
        QFETCH(int, signal);
        const QString id = writeScratch("child", "");
        const QString temporary = scratch(QTest::currentDataTag());
        QVERIFY(QDir().mkpath(temporary));
        QProcess program;
        // The command first lets the program get back to its event loop.
        program.start("env", QStringList{"TMPDIR=" + temporary, built("bin/irscope-cli")} +
                                 bisectWith("head -c 300000 /dev/zero; " + hangingCommand(id)));
        QTRY_VERIFY_WITH_TIMEOUT(readFile(id).endsWith('\n'), 60'000);
        QVERIFY(isAlive(id));
        kill(static_cast<pid_t>(program.processId()), signal);
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitCode(), signal);
        QTRY_VERIFY(!isAlive(id));
        QVERIFY(signal == SIGKILL || QDir(temporary).isEmpty());
    }

    void spirvInputIsSearched() {
        const QString shader = source("tests/cases/gpu/blur.comp");
        const QString phis = QString::number(cli({"show", shader, "--passes="}).out.count("OpPhi"));
        const QString passes =
            "--passes=--merge-blocks --ssa-rewrite --strip-debug --eliminate-dead-code-aggressive";
        QCOMPARE(cliJson({"bisect", shader, passes, "--test",
                          "test $(spirv-dis {} | grep -c OpPhi) = " + phis})["pass"],
                 "ssa-rewrite");
        QCOMPARE(cliJson({"bisect", shader, passes, "--as=spvasm", "--test", "grep -q OpName {}"})["step"],
                 3);
    }

    void aGpuTargetIsSearchedInEachStage() {
        const QString kernels = twoKernels();
        const QStringList vulkan = {"bisect",
                                    kernels,
                                    "--target=vulkan",
                                    "--load-pass-plugin",
                                    faultyPlugin(),
                                    "--passes=sroa,miscompile",
                                    "--spirv-passes=--strip-debug"};
        const QJsonObject wrong =
            cliJson(vulkan + QStringList{"--test", "! spirv-dis {} | grep -q OpBitwiseOr"});
        QCOMPARE(wrong["pass"], "miscompile");
        QCOMPARE(strings(wrong["tries"], "how").value(1), "exit status 1 for second");
        QCOMPARE(cliJson(vulkan +
                         QStringList{"--kernel=second", "--test", "spirv-dis {} | grep -q OpName"})["pass"],
                 "strip-debug");
        QCOMPARE(cliJson(vulkan + QStringList{"--as=ll", "--test", "grep -q spir_kernel {}"})["pass"],
                 "map-resources");
    }

    void verifyingShowsTheInvalidIr_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("hoist-blindly") << "entry:\n  %z = udiv i32 %y, %x\n  %y = xor i32 %x, 5\n";
        QTest::newRow("behead") << "  %y = xor i32 %x, 5\n\nnext:";
    }

    void verifyingShowsTheInvalidIr() {
        QFETCH(QString, text);
        const QString passes = QString("dce,%1,simplifycfg").arg(QTest::currentDataTag());
        const auto verifying = [&](const char *command) {
            return onDividing(command, passes) << "--verify-each";
        };
        QCOMPARE(strings(cliJson(verifying("steps"))["steps"], "status").mid(3),
                 (QStringList{"changed", "failed"}));
        for (const QStringList &arguments :
             {verifying("show"), verifying("show") << "--step=5", verifying("show") << "--function=g",
              onDividing("show", passes.section(',', 0, 1)) << "--step=4"}) {
            const Outcome outcome = cli(arguments);
            QVERIFY2(outcome.out.contains(text.toUtf8()), qPrintable(arguments.join(' ')));
            QVERIFY(outcome.err.contains("left invalid IR"));
            QCOMPARE(outcome.status, 3);
        }
        const QJsonObject shown = cliJson(verifying("show"));
        QVERIFY(shown["error"].toString().startsWith("step 5: "));
        QVERIFY(run(llvmTool("opt"), {"-disable-output"}, shown["text"].toString().toUtf8()).status != 0);
        QCOMPARE(cli(verifying("show") << "--step=4").status, 0);
        QVERIFY(cli(verifying("show") << "--step=6").out.isEmpty());
        const QJsonObject diff = cliJson(verifying("diff") << "--step=5");
        QCOMPARE((strings(diff["moved"]) + strings(diff["removed"])).size(), 1);
    }
};

QTEST_GUILESS_MAIN(BisectingTest)
#include "bisect.moc"
