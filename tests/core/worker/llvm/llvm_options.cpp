/// LLVM's options against opt and llc: each has their effect, or is refused.
#include "debugging/report/module_test.h"
#include "document/document.h"
#include "document/files.h"
#include "document/format/harmless.h"
#include "support/cli.h"
#include "support/difference.h"
#include "toolchain/commands/opt_command.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

QString caseFile(const QString &name) {
    return source("tests/cases/parity/" + name);
}

QString compiled(const QString &name, const QString &flag) {
    const QString module = scratch(name + ".ll");
    run(llvmTool("clang"),
        {"--target=x86_64-linux-gnu", "-O2", flag, "-Xclang", "-disable-llvm-passes", "-fno-math-errno",
         "-fno-discard-value-names", "-S", "-emit-llvm", caseFile(name), "-o", module});
    return module;
}

QString sample() {
    static const QString module = compiled("options.c", "-g");
    return module;
}

Outcome opt(const QString &module, const QStringList &options) {
    return run(llvmTool("opt"), QStringList{"-S", module} + options);
}

/// "number pass" for each optional pass that opt runs or skips.
QStringList bisectLog(const QStringList &options) {
    static const QRegularExpression line(R"(BISECT: (NOT )?running pass \((\d+)\) (\S+))");
    QStringList entries;
    for (const QRegularExpressionMatch &match : line.globalMatch(QString(opt(sample(), options).err)))
        if (match.captured(3) != "inliner-ml-advisor-release") // The inliner's wrapper is no step.
            entries << match.captured(2) + ' ' +
                           (match.captured(3).startsWith("InvalidateAnalysisPass") ? "invalidate"
                                                                                   : match.captured(3));
    return entries;
}

QStringList numberedSteps(const QStringList &options) {
    QStringList entries;
    for (const QJsonValueConstRef value :
         cliJson(QStringList{"steps", sample()} + options)["steps"].toArray())
        if (const QJsonObject step = value.toObject(); step.contains("opt_bisect"))
            entries << QString::number(step["opt_bisect"].toInt()) + ' ' +
                           step["pass"].toString().section('<', 0, 0);
    return entries;
}

} // namespace

class LlvmOptionsTest : public QObject {
    Q_OBJECT

private slots:
    void anOptionChangesTheModuleAsInOpt_data() {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("options");
        for (const char *options : {"-opt-bisect-limit=0", "-opt-bisect-limit=30", "-opt-bisect-limit=150",
                                    "-opt-bisect=1-20,60-9999", "-opt-disable=inline,licm",
                                    "-opt-disable=inliner-ml-advisor-release", "-vector-library=LIBMVEC",
                                    "-aa-pipeline=", "-disable-simplify-libcalls", "-disable-builtin=strlen",
                                    "-disable-loop-unrolling", "-strip-debug", "-mattr=+avx2",
                                    "-mtriple=x86_64-apple-macosx", "-frame-pointer=all"})
            QTest::newRow(options) << sample() << "-O2" << options;
        for (const char *options : {"-mtriple=riscv64-unknown-elf", "-mtriple aarch64 -mcpu=neoverse-n1",
                                    "--data-layout=e-i64:128", "-mtriple=riscv32 -target-abi=ilp32e"})
            QTest::newRow(options) << caseFile("no-layout.ll") << "-passes=verify" << options;
        // Polly is built without RTTI, and not into every LLVM.
        if (opt(sample(), {"-polly"}).status == 0)
            QTest::newRow("-polly") << sample() << "-O3" << "-polly -polly-process-unprofitable";
        QTest::newRow("-whole-program-visibility")
            << caseFile("whole-program.ll") << "-passes=wholeprogramdevirt" << "-whole-program-visibility";
    }

    void anOptionChangesTheModuleAsInOpt() {
        QFETCH(QString, module);
        QFETCH(QString, passes);
        QFETCH(QString, options);
        const QStringList arguments = options.split(' ') << passes;
        const QByteArray expected = opt(module, arguments).out;
        QVERIFY(expected.contains("define "));
        QVERIFY(expected != opt(module, {passes}).out);
        QCOMPARE(cli(QStringList{"show", module, "-S"} + arguments).out, expected);
    }

    void anOptionPrintsWhatOptPrints_data() {
        QTest::addColumn<QString>("arguments");
        QTest::newRow("two brackets")
            << "-passes=function(sroa,print<da><normalized-results>) -aa-pipeline=basic-aa";
        QTest::newRow("dumps") << "-passes=sroa,gvn -print-before=sroa -print-after=gvn";
        QTest::newRow("changes") << "-passes=sroa,dce -print-changed=quiet";
        QTest::newRow("bisecting") << "-O1 -opt-bisect-limit=70";
        QTest::newRow("remarks") << "-O2 -pass-remarks=inline -pass-remarks-missed=loop-vectorize";
    }

    void anOptionPrintsWhatOptPrints() {
        QFETCH(QString, arguments);
        const QStringList options = arguments.split(' ') << "-disable-output";
        const QString expected = opt(sample(), options).err;
        QVERIFY(!expected.isEmpty());
        QCOMPARE(strings(cliJson(QStringList{"steps", sample()} + options)["steps"], "output").join(""),
                 expected);
    }

    void anOptionChangesTheCodeAsInLlc_data() {
        QTest::addColumn<QString>("option");
        for (const char *option : {"-relocation-model=static", "-code-model=large", "-mattr=+avx2",
                                   "-opt-bisect-limit=30", "-function-sections"})
            QTest::newRow(option) << option;
    }

    void anOptionChangesTheCodeAsInLlc() {
        QFETCH(QString, option);
        const QString bitcode = scratch("llc.bc");
        QCOMPARE(cli({"export", sample(), option, "-o", bitcode}).status, 0);
        const auto llc = [&](const QStringList &options) {
            return run(llvmTool("llc"), QStringList{"-relocation-model=pic", bitcode, "-o", "-"} + options)
                .out;
        };
        const QByteArray expected = llc({option});
        for (const char *target : {"--target=", "--target=x86_64-unknown-linux-gnu"}) {
            QCOMPARE(cli({"export", sample(), option, target, "-o", scratch("llc.s")}).status, 0);
            COMPARE_MODULES(readFile(scratch("llc.s")), expected);
        }
        QVERIFY(option.startsWith("-mattr") ||
                expected != llc({})); // opt has put the features in the module.
    }

    void theModulesCodeModelCounts() {
        const QString module = compiled("code-model.c", "-mcmodel=medium");
        const QByteArray expected = run(llvmTool("llc"), {"-relocation-model=pic", module, "-o", "-"}).out;
        QVERIFY(expected.contains(".lbss") || expected.contains("GOTOFF"));
        for (const char *target : {"--target=", "--target=x86_64-unknown-linux-gnu"}) {
            QCOMPARE(cli({"export", module, "--passes=", target, "-o", scratch("model.s")}).status, 0);
            COMPARE_MODULES(readFile(scratch("model.s")), expected);
        }
    }

    void irWithoutALayoutIsReadWithTheTargets() {
        const QStringList command = {
            "export", caseFile("no-layout.ll"), "--passes=", "--target", "riscv64-unknown-elf",
            "-o",     scratch("layout.ll")};
        QCOMPARE(cli(command).status, 0);
        COMPARE_MODULES(readFile(scratch("layout.ll")),
                        opt(caseFile("no-layout.ll"), {"-mtriple=riscv64-unknown-elf"}).out);
        QCOMPARE(cli(command + QStringList{"--isolate", "f"}).status, 0);
        QVERIFY(readFile(scratch("layout.ll")).contains("load i64, ptr %p, align 8"));
    }

    void stepsHaveOptsBisectNumbers() {
        for (const char *passes :
             {"-O0", "-O2", "-Oz", "-passes=lto<O2>", "-passes=cgscc(devirt<2>(inline)),globaldce"})
            QCOMPARE(numberedSteps({passes}), bisectLog({passes, "-opt-bisect-limit=-1"}));
        const QStringList limited = {"-O2", "-opt-bisect-limit=20"};
        QCOMPARE(numberedSteps(limited), bisectLog(limited));
        QVERIFY(numberedSteps(limited).size() > 20);
        const QByteArray text = cli(QStringList{"steps", sample(), "--function=total"} + limited).out;
        QVERIFY2(text.contains("skipped: by LLVM option  [opt-bisect "), text);
    }

    void machineStepsAreSkippedAsInLlc() {
        const QString module = caseFile("no-layout.ll");
        const QByteArray log =
            run(llvmTool("llc"), {module, "-mtriple=x86_64-linux-gnu", "-opt-bisect-limit=3", "-o", "-"}).err;
        const QJsonArray steps = cliJson({"steps", module, "--passes=", "--target=x86_64-linux-gnu",
                                          "-opt-bisect-limit=3"})["steps"]
                                     .toArray();
        QHash<QString, QString> statuses;
        for (const QJsonValueConstRef step : steps)
            statuses[step.toObject()["pass"].toString()] = step.toObject()["status"].toString();
        QVERIFY(log.contains("BISECT: running pass (3) consthoist"));
        QCOMPARE(statuses["consthoist"], "unchanged");
        QVERIFY(log.contains("NOT running pass (7) codegenprepare"));
        QCOMPARE(statuses["codegenprepare"], "skipped");
        QCOMPARE(statuses["machine-cse"], "skipped");
        QCOMPARE(statuses["x86-isel"], "changed");
    }

    void aReportsTestGivesLlcOnlyItsOwnOptions() {
        Document document;
        document.open(*readInput(sample()), {.llvmOptions = {"-aa-pipeline=tbaa", "-code-model=large"}});
        BisectOptions order;
        order.command = "true";
        order.extension = "s";
        const Result<ModuleTest> test = moduleTestOf(document, order);
        QVERIFY(test);
        QVERIFY(test->script.find("-code-model=large") != std::string::npos);
        QVERIFY(test->script.find("-aa-pipeline") == std::string::npos);
    }

    void aRefusedOptionCanBeRemovedWithoutLoss() {
        Document document;
        document.open(*readInput(sample()), {.pipeline = {.source = "sroa,dce"}}, {.disabled = {"dce"}});
        document.start();
        document.wait();
        const Settings saved = document.settings();
        Settings withOption = saved;
        withOption.llvmOptions = {"-stats"};
        document.open(*readInput(sample()), withOption);
        document.start();
        document.wait();
        QVERIFY(document.failure() && document.failure()->message.find("-stats") != std::string::npos);
        QVERIFY(document.whyNot(Capability::Rerun).isEmpty());
        document.edit("Remove", [](Settings &settings) { settings.llvmOptions.clear(); });
        document.wait();
        QVERIFY(!document.failure());
        QVERIFY(document.settings() == saved);
    }

    void aReportReproducesARunWithOptions() {
        const QStringList options = {"-O2", "-aa-pipeline=basic-aa", "-opt-disable=early-cse",
                                     "--target=x86_64-linux-gnu"};
        const QJsonArray steps = cliJson(QStringList{"steps", sample()} + options)["steps"].toArray();
        for (const QString pass : {"instcombine", "x86-isel"}) {
            const auto step = std::find_if(steps.begin(), steps.end(), [&](const QJsonValue &each) {
                return each["pass"] == pass && each["status"] == "changed";
            });
            QVERIFY(step != steps.end());
            const QString index = QString::number(step->toObject()["index"].toInt());
            const QJsonObject report =
                cliJson(QStringList{"report", sample(), "--step", index, "-o", scratch(pass)} + options);
            QVERIFY2(report["reproducer"].isString(), QJsonDocument(report).toJson());
        }
    }

    void anOptionWithoutEffectIsRefused_data() {
        QTest::addColumn<QString>("option");
        QTest::addColumn<QString>("message");
        const auto row = [](const char *option, const char *message) {
            QTest::newRow(option) << option << message;
        };
        row("-time-passes", "-time-passes is not supported");
        row("-stats", "-stats is not supported");
        row("-march=arm", "--target");
        row("-print-pipeline-passes", "is not supported");
        row("--llvm-option=-help", "is not supported");
        row("-show-mc-encoding", "only llc");
        row("-cgscc-inline-replay=remarks.txt", "-cgscc-inline-replay");
        row("-no-such-option", "Unknown command line argument");
        row("-mtriple=z80", "no architecture 'z80'");
        row("-data-layout=wide", "-data-layout: ");
        row("-aa-pipeline=guess-aa", "guess-aa");
        row("-disable-builtin=nothing", "'nothing'");
    }

    void anOptionWithoutEffectIsRefused() {
        QFETCH(QString, option);
        QFETCH(QString, message);
        const Outcome outcome = cli({"steps", sample(), option});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains(message.toUtf8()), outcome.err);
    }

    void optsOwnOptionsNeedNoConsent() {
        for (const char *option :
             {"-mtriple=riscv64-unknown-elf", "-data-layout=e-i64:64",
              "-aa-pipeline=", "-aa-pipeline=basic-aa,tbaa", "-opt-bisect-limit=-1", "-strip-debug",
              "-disable-builtin=strlen", "-print-after-all", "-print-after=sroa,loop-rotate",
              "-print-changed", "-print-module-scope", "-filter-print-funcs=main"})
            QVERIFY2(isHarmlessLlvmOption(option), option);
        for (const char *option :
             {"-opt-bisect-print-ir-path=a.ll", "-print-changed=diff", "-ir-dump-directory=a", "-polly"})
            QVERIFY2(!isHarmlessLlvmOption(option), option);
    }

    void aValueThatStartsWithADashStaysAValue() {
        const QString file = writeScratch("macro.c", "int f(void) { return N; }");
        const QString out = scratch("macro.ll");
        QCOMPARE(cli({"export", file, "--cflag", "-DN=7", "-o" + out, "-inline-threshold", "5"}).status, 0);
        QVERIFY(readFile(out).contains("ret i32 7"));
    }

    void anOutputsNameMayBeAttachedToItsFlag() {
        const Outcome outcome = cli({"export", caseFile("no-layout.ll"), "-oresult"});
        QVERIFY2(outcome.err.contains("result") && !outcome.err.contains("-oresult"), outcome.err);
    }

    void aPastedRunLineIsOneUndoableChange() {
        Document document;
        document.open(*readInput(sample()),
                      {.pipeline = {.source = "dce"}, .llvmOptions = {"-unroll-count=2"}}, {});
        document.setPipelineText(
            "; RUN: opt < %s -S -passes='sroa,instcombine,gvn' \\\n"
            "; RUN:   -aa-pipeline tbaa --strip-debug -o /dev/null 2>&1 | FileCheck %s -v");
        const std::vector<std::string> options = {"-aa-pipeline=tbaa", "--strip-debug"};
        QCOMPARE(document.settings().pipeline.source, "sroa,instcombine,gvn");
        QCOMPARE(document.settings().llvmOptions, options);

        const OptCommand command = optCommand(document.input(), document.settings());
        QVERIFY(command.text.find("instcombine<no-verify-fixpoint>") != std::string::npos);
        QCOMPARE(
            run("sh", {"-c", QString::fromStdString(command.text)}).out,
            cli({"show", sample(), "-passes=sroa,instcombine,gvn", "-aa-pipeline=tbaa", "-strip-debug"}).out);

        document.undoStack().undo();
        QCOMPARE(document.settings().pipeline.source, "dce");
        QCOMPARE(document.settings().llvmOptions, std::vector<std::string>{"-unroll-count=2"});
        document.setPipelineText(command.text);
        QCOMPARE(document.settings().llvmOptions, options);
    }
};

QTEST_GUILESS_MAIN(LlvmOptionsTest)
#include "llvm_options.moc"
