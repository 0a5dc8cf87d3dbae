/// Logs of real compilers give the text that they hold, and no change that a live run lacks.
#include "analysis/diff/comparison.h"
#include "document/files.h"
#include "fixture.h"
#include "model/module_text.h"
#include "support/cli.h"

#include <QDir>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QStringEncoder>
#include <QTest>

#include <random>

using namespace irscope;
using namespace irscope::test;

namespace {

QStringList afterAll() {
    return {"-print-after-all"};
}

QString everythingIn(const Run &run) {
    const Trace &trace = *run.trace();
    QString text = stepsOf(run).join('\n');
    for (StepIndex step{}; step <= trace.latest(); step = next(step))
        text += QString::fromStdString(trace.outputOf(step).output + moduleText(trace, step));
    return text;
}

/// Each step that changed something, and each with every function that it changed.
QStringList changesOf(const Trace &trace) {
    QStringList changes;
    for (StepIndex index{1}; index <= trace.latest(); index = next(index)) {
        const Step &step = trace[index];
        const QString title =
            QString::fromStdString(trace[step.start.pass] + " on " + trace[step.start.unit]);
        if (step.status() == StepStatus::Changed)
            changes << title;
        for (const ValueId id : step.changed)
            if (trace.isFunctionAround(id, index))
                changes << title + ": " + QString::fromStdString(trace.nameAt(id, index));
    }
    return changes;
}

/// There is a step for each dump, and after it each function reads as the dump has it.
void checkAgainstDumps(const QByteArray &log) {
    const std::unique_ptr<Run> run = tracedLog(log);
    QVERIFY2(!run->failure(), run->failure().value_or(Failure()).message.c_str());
    QCOMPARE(run->warnings().size(), 0U);
    const Trace &trace = *run->trace();
    const QStringList dumps = QString(log).split("*** IR Dump After ");
    QCOMPARE(number(trace.latest()) + 1, dumps.size());

    static const QRegularExpression ir(R"(^define [^@]*@([\w.]+)\(.*?^}\n)",
                                       QRegularExpression::MultilineOption |
                                           QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression machine(R"(# Machine code for function (\w+):.*?\n(?=# End machine))",
                                            QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression slotOrGap(R"(^(\d+B)?\t|^\s*?\n)", QRegularExpression::MultilineOption);
    int compared = 0;
    for (StepIndex step{1}; step <= trace.latest(); step = next(step)) {
        for (const QRegularExpressionMatch &match : ir.globalMatch(dumps[number(step)])) {
            if (match.captured().count('\n') == 3 && match.captured().contains("  unreachable"))
                continue; // What the inliner has emptied counts as gone.
            const QString shown = textAt(trace, match.captured(1), step);
            if (shown.startsWith("# Machine code"))
                continue; // A machine pass on the module dumps the IR that lingers there.
            QCOMPARE(withoutTags(shown.mid(shown.indexOf("define "))), withoutTags(match.captured()));
            ++compared;
        }
        for (const QRegularExpressionMatch &match : machine.globalMatch(dumps[number(step)])) {
            QCOMPARE(textAt(trace, match.captured(1), step),
                     match.captured().remove(slotOrGap).remove(slotOrGap));
            ++compared;
        }
        for (const ValueId id : trace[step].changed)
            QVERIFY(textOf(listGlobal(trace, id, step)).find("<badref>") == std::string::npos);
    }
    QVERIFY(compared > dumps.size() / 2);
}

const QByteArray &sampleLog() {
    static const QByteArray log = optLog(
        sampleModule(),
        "globaldce,function(sroa,loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>),globalopt",
        afterAll());
    return log;
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

private slots:
    void compilersLogsLoadWhole_data() {
        QTest::addColumn<QString>("compiler");
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("clang 14") << "clang-14" << QStringList{"-O2"};
        QTest::newRow("clang 14, names and debug information")
            << "clang-14" << QStringList{"-O1", "-g", "-fno-discard-value-names"};
        QTest::newRow("clang 14, old pass manager")
            << "clang-14" << QStringList{"-O1", "-flegacy-pass-manager"};
        QTest::newRow("clang 22, AArch64")
            << llvmTool("clang") << QStringList{"-O1", "-g", "--target=aarch64-linux-gnu"};
    }

    void compilersLogsLoadWhole() {
        QFETCH(QString, compiler);
        QFETCH(QStringList, flags);
        checkAgainstDumps(logOf(compiler, flags + QStringList{"-c", sampleSource(), "-o", scratch("a.o"),
                                                              "-mllvm", "-print-after-all"}));
    }

    void rustcLogsLoadWhole() {
        if (QStandardPaths::findExecutable("rustc").isEmpty())
            QSKIP("rustc is not on the PATH");
        const QString file = writeScratch(
            "sum.rs",
            "#[no_mangle] pub fn sum(v: &[u32]) -> u32 { let mut s = 0; for x in v { s ^= *x; } s / v[0] }");
        checkAgainstDumps(
            logOf("rustc", {"-Copt-level=1", "--crate-type=lib", "--emit=obj", "-Ccodegen-units=1",
                            "-Cllvm-args=-print-after-all", file, "-o", scratch("sum.o")}));
    }

    void everyLoggedChangeIsALiveOne_data() {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QStringList>("options");
        for (const char *options :
             {"-print-after-all", "-print-changed", "-print-changed=quiet",
              "-print-before-all -print-after-all", "-print-after-all -print-module-scope",
              "-print-changed -print-module-scope"})
            QTest::newRow(options) << sampleModule() << "default<O2>" << QString(options).split(' ');
        QTest::newRow("-print-before-all")
            << sampleModule() << "function(sroa,gvn,adce,simplifycfg),globalopt,globaldce"
            << QStringList{"-print-before-all"};
        QTest::newRow("one loop pass")
            << sampleModule() << "no-op-module,function(sroa,loop(loop-rotate),sroa)" << afterAll();
        QTest::newRow("C++") << unoptimised("shapes.cpp") << "default<O3>" << afterAll();
        QTest::newRow("names and debug information")
            << unoptimised("stb_rect_pack.c", {"-O2", "-g", "-fno-discard-value-names"}) << "default<O3>"
            << QStringList{"-print-changed"};
    }

    void everyLoggedChangeIsALiveOne() {
        QFETCH(QString, module);
        QFETCH(QString, passes);
        QFETCH(QStringList, options);
        const std::unique_ptr<Run> live = traced(module, passes.toStdString());
        const std::unique_ptr<Run> logged = tracedLog(optLog(module, passes, options));
        QVERIFY(!live->failure() && !logged->failure());
        QStringList unseen = changesOf(*live->trace());
        const qsizetype all = unseen.size();
        for (const QString &change : changesOf(*logged->trace()))
            QVERIFY2(unseen.removeOne(change), qPrintable(change));
        QVERIFY2(unseen.size() <= all / 5, qPrintable(unseen.join('\n')));
        if (!options.contains("-print-changed=quiet"))
            QCOMPARE(logged->trace()->latest(), live->trace()->latest());
    }

    void edgesAreThoseOfALiveRun_data() {
        QTest::addColumn<QString>("name");
        for (const char *name : {"awkward-names", "callbr-indirectbr-edges", "funclet-edges", "invoke-edges",
                                 "switch-shared-targets", "unnamed-functions", "unreachable-blocks"})
            QTest::newRow(name) << name;
        QTest::newRow("weights") << "weights";
    }

    void edgesAreThoseOfALiveRun() {
        QFETCH(QString, name);
        const QString module =
            name == "weights" ? sampleModule() : source("tests/cases/inputs/" + name + ".ll");
        const char *passes = "no-op-module,function(lower-expect,instsimplify),no-op-module";
        const auto describe = [](const Run &run) {
            const Trace &trace = *run.trace();
            QStringList lines;
            for (const ValueId id : trace.functions()) {
                const Listing listing = listGlobal(trace, id, trace.latest());
                lines << withoutTags(QString::fromStdString(textOf(listing)));
                for (const ListedBlock &block : listing.blocks)
                    for (const ListedBlock::Successor &exit : block.successors)
                        lines << QString("%1 %2 %3 %4 %5")
                                     .arg(block.name.c_str(),
                                          std::ranges::find(listing.blocks, exit.target, &ListedBlock::id)
                                              ->name.c_str(),
                                          exit.value.c_str())
                                     .arg(number(exit.kind))
                                     .arg(exit.probability);
            }
            return lines;
        };
        QCOMPARE(describe(*tracedLog(optLog(module, passes, {"-print-after-all", "-print-module-scope"}))),
                 describe(*traced(module, passes)));
    }

    void renumberingIsNotAChange() {
        const QString module = source("tests/cases/inputs/unnamed-values-renumbered.ll");
        const QString passes = readFile(module).split('\n').front().mid(qstrlen("; Passes: "));
        const QJsonObject live = cliJson({"diff", module, "--passes=" + passes});
        const QJsonObject logged =
            cliJson({"diff", writeScratch("a.log", optLog(module, passes, {"-print-changed"}))});
        QVERIFY(!live["removed"].toArray().isEmpty());
        QCOMPARE(logged, live);
    }

    void unnamedGlobalsKeepTheirIds() {
        const QString module =
            writeScratch("unnamed.ll", "@0 = private constant i8 1\n@1 = private constant i8 2\n"
                                       "define ptr @f() {\n  ret ptr @1\n}\n");
        const std::unique_ptr<Run> run = tracedLog(optLog(module, "globaldce", {"-print-changed"}));
        QCOMPARE(changesOf(*run->trace()), QStringList{"globaldce on [module]"});
        QVERIFY(textAt(*run->trace(), "f", StepIndex{1}).contains("ret ptr @0"));
    }

    void aLoopsDumpGoesIntoItsFunction() {
        const QString module = writeScratch("hoist.ll", R"(
define i32 @f(i32 %0, ptr %1) {
  %3 = add i32 %0, 1
  br label %4
4:
  %5 = phi i32 [ 0, %2 ], [ %8, %4 ]
  %6 = mul i32 %3, %3
  %7 = getelementptr i32, ptr %1, i32 %5
  store i32 %6, ptr %7
  %8 = add i32 %5, 1
  %9 = icmp eq i32 %8, %0
  br i1 %9, label %10, label %4
10:
  br label %11
11:
  ret i32 %3
})");
        const std::unique_ptr<Run> logged = tracedLog(optLog(module, "loop-mssa(licm)", afterAll()));
        const std::unique_ptr<Run> live = traced(module, "loop-mssa(licm)");
        const Trace &trace = *logged->trace();
        QCOMPARE(stepsOf(*logged), stepsOf(*live));
        QCOMPARE(textAt(trace, "f", StepIndex{3}), textAt(*live->trace(), "f", StepIndex{3}));
        const Comparison::Counts counts =
            compare(trace, trace.functions()[0], StepIndex{2}, StepIndex{3}).counts;
        QCOMPARE((QList{counts.moved, counts.added, counts.removed, counts.changed}), (QList{1, 0, 0, 0}));
    }

    void aDeletedLoopIsChangedWithNoDump() {
        const QString log =
            writeScratch("deleted.log", optLog(source("tests/cases/inputs/loop-deleted-by-pass.ll"),
                                               "loop(loop-deletion)", {"-print-changed"}));
        const QJsonObject step = cliJson({"steps", log})["steps"].toArray().last().toObject();
        QCOMPARE((QStringList{step["pass"].toString(), step["unit"].toString(), step["status"].toString()}),
                 (QStringList{"loop-deletion", "idle_count", "changed"}));
        QVERIFY(step["output"].toString().startsWith("changed, no dump"));
        QVERIFY(cli({"steps", log}).out.contains("idle_count  changed, no dump"));
    }

    void machineCodeGoesOnUnderTheSameId() {
        const QByteArray log =
            logOf(llvmTool("llc"), {sampleModule(), "-o", scratch("a.s"), "-print-after-all"});
        checkAgainstDumps(log);
        const std::unique_ptr<Run> run = tracedLog(log);
        const Trace &trace = *run->trace();
        QCOMPARE(trace.functions().size(), 3U);
        const ValueId total = *trace.findFunction("total", StepIndex::Input);
        QCOMPARE(trace.versionAt(total, StepIndex::Input)->language, Language::Llvm);
        const Listing listing = listGlobal(trace, total, trace.latest());
        QCOMPARE(listing.language, Language::Machine);
        for (const ListedBlock &block : listing.blocks) {
            float sum = block.successors.empty();
            for (const ListedBlock::Successor &exit : block.successors)
                sum += exit.probability;
            QVERIFY2(std::abs(sum - 1) < 0.001F && block.name.starts_with("bb."), block.name.c_str());
        }
        QVERIFY(stepsOf(*run).contains("block-placement total changed"));
        QVERIFY(stepsOf(*run).contains("slotindexes total unchanged"));
    }

    void theModuleIsShownAsFarAsItIsKnown() {
        const Outcome shown = cli({"show", writeScratch("a.log", sampleLog())});
        QCOMPARE(shown.status, 0);
        const QByteArray last = sampleLog().mid(sampleLog().lastIndexOf("; ModuleID"));
        const auto reprinted = [](const QByteArray &text) { return run(llvmTool("opt"), {"-S"}, text).out; };
        QVERIFY(reprinted(last).contains("define"));
        QCOMPARE(reprinted(shown.out), reprinted(last));
    }

    void encodingsAndNamesMakeNoDifference() {
        const QByteArray log = "größe.c:1:1: warning: 𝒳 is unused\n" + sampleLog();
        const QString clean = everythingIn(*tracedLog(log));
        QVERIFY(clean.contains("𝒳 is unused"));
        const QByteArray crlf = QByteArray(log).replace('\n', "\r\n");
        QCOMPARE(everythingIn(*tracedLog("\xEF\xBB\xBF" + crlf)), clean);
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace('\n', "\r"))), clean);
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace('\n', "\r\r\n"))), clean);
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace('\n', "\n\x1b[0m"))), clean);
        for (const auto encoding : {QStringEncoder::Utf16LE, QStringEncoder::Utf16BE})
            QCOMPARE(everythingIn(
                         *tracedLog(QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(QString(crlf)))),
                     clean);
        QCOMPARE(everythingIn(*traced(writeScratch("größe und so.C", log))), clean);
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace('\n', "   \n"))), clean);
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace(' ', "\xC2\xA0"))), clean);
    }

    void lineEndsMayCrossChunks() {
        // The reader takes 256 KiB at a time. Each round puts that boundary at another byte of one line end.
        const QString clean = everythingIn(*tracedLog(sampleLog()));
        for (const QByteArray end : {"\r", "\r\n"}) {
            const QByteArray log = QByteArray(sampleLog()).replace('\n', end);
            const qsizetype inSwitch = log.indexOf(end, log.indexOf("  switch"));
            for (int shift = 0; shift < 3; ++shift) {
                const QByteArray comment = QByteArray((1 << 18) - inSwitch - shift - end.size(), ';') + end;
                QCOMPARE(everythingIn(*tracedLog(comment + log)), clean);
            }
        }
    }

    void aBannersCommentSignIsNoOutput() {
        const QByteArray log =
            logOf(llvmTool("llc"), {sampleModule(), "-o", scratch("a.s"), "-print-after=greedy,machine-cp"});
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace("\n# ***", "\n\x1b[0m# ***"))),
                 everythingIn(*tracedLog(log)));
        QCOMPARE(everythingIn(*tracedLog(QByteArray(log).replace("\n# ***", "\nno line end# ***"))),
                 everythingIn(*tracedLog(QByteArray(log).replace("\n# ***", "\nno line end\n# ***"))));
    }

    void standardInputLeavesNoFileBehind() {
        QVERIFY(QDir().mkpath(scratch("spool")));
        const Outcome piped =
            run("env", {"TMPDIR=" + scratch("spool"), built("bin/irscope-cli"), "steps", "-", "--json"},
                sampleLog());
        QCOMPARE(piped.status, 0);
        QCOMPARE(piped.out, cli({"steps", writeScratch("a.log", sampleLog()), "--json"}).out);
        QVERIFY(QDir(scratch("spool")).isEmpty());
    }

    void onlyLogsMayBeLargerThanAGibibyte() {
        const auto sized = [](const QByteArray &start, qint64 size) {
            const QString path = writeScratch("sparse.log", start);
            return QFile::resize(path, size) ? readInput(path) : Failure{"no room"};
        };
        const Result<Input> large = sized(sampleLog(), 2 * maxInputBytes);
        QVERIFY(large && large->isLog() && large->bytes.size() < 100);
        QVERIFY(
            sized(sampleLog(), maxLogBytes + 1).failure().message.ends_with("64 GiB, which is the limit"));
    }

    void whatAPassPrintsIsItsOutput() {
        for (const char *option : {"-print-after-all", "-print-before-all", "-print-changed"}) {
            const std::unique_ptr<Run> run = tracedLog(optLog(
                sampleModule(), "function(sroa),cgscc(inline),globaldce", {option, "-pass-remarks=inline"}));
            const Trace &trace = *run->trace();
            QStringList speakers;
            for (StepIndex step{1}; step <= trace.latest(); step = next(step))
                if (trace.outputOf(step).output.find("'square' inlined into 'total'") != std::string::npos)
                    speakers << stepsOf(*run)[number(step) - 1];
            QCOMPARE(speakers, QStringList{"inline total changed"});
        }
    }

    void aCrashIsBlamedOnItsPass_data() {
        QTest::addColumn<QString>("option");
        for (const char *option :
             {"-print-after-all", "-print-before-all", "-print-changed", "-print-on-crash"})
            QTest::newRow(option) << option;
    }

    void aCrashIsBlamedOnItsPass() {
        QFETCH(QString, option);
        const QByteArray log = run("env", {"LLVM_DISABLE_SYMBOLIZATION=1", llvmTool("opt"), sampleModule(),
                                           "-passes=sroa,trigger-crash-function", "-disable-output", option})
                                   .err;
        const std::unique_ptr<Run> run = tracedLog(log);
        const Trace &trace = *run->trace();
        QCOMPARE(stepsOf(*run).filter("crash"), QStringList{"trigger-crash-function total failed"});
        QCOMPARE(run->failure()->kind, Failure::Kind::CompilerCrash);
        QVERIFY(trace.outputOf(trace.latest()).output.find("Stack dump:") != std::string::npos);
        QVERIFY(textAt(trace, "total", trace.latest()).contains("switch i32"));
    }

    void aLogCutAnywhereKeepsItsWholeDumps() {
        const QByteArray &log = sampleLog();
        const QStringList whole = stepsOf(*tracedLog(log));
        const qsizetype third = log.indexOf("; *** IR Dump", log.indexOf("After SROA"));
        QRandomGenerator random(1);
        for (int round = 0; round < 40; ++round) {
            qsizetype cut = std::uniform_int_distribution(third, log.size() - 2)(random);
            if (round % 2 == 0)
                cut = log.lastIndexOf('\n', cut) + 1;
            const std::unique_ptr<Run> run = tracedLog(log.left(cut));
            QVERIFY(!run->failure());
            const qsizetype nextDump = log.indexOf("; *** IR Dump", cut - 1);
            const bool isAtEnd = log.mid(cut, nextDump < 0 ? -1 : nextDump - cut).trimmed().isEmpty();
            const QByteArray lastLine = log.left(cut).split('\n').last();
            const bool isInBanner = !lastLine.isEmpty() &&
                                    log.mid(cut - lastLine.size()).startsWith("; ***") &&
                                    !lastLine.endsWith(" ***");
            const qsizetype dumps =
                log.left(cut - lastLine.size() * isInBanner).count("IR Dump") - !(isAtEnd || isInBanner);
            QVERIFY2(stepsOf(*run) == whole.first(dumps), log.left(cut).right(300).constData());
        }
    }

    void aLogMayEndWithTheCallGraphsExternalNode() {
        const QByteArray log = logOf(
            llvmTool("llc"), {logCase("regions.ll"), "-o", scratch("a.s"), "-print-after=DummyCGSCCPass"});
        QVERIFY(log.trimmed().endsWith("Printing <null> Function"));
        QCOMPARE(tracedLog(log)->warnings().size(), 0U);
    }

    void aCrashInTheMiddleOfALineIsKept() {
        const QByteArray torn =
            sampleLog().left(sampleLog().indexOf("= icmp", sampleLog().indexOf("After InstCombine")));
        const Outcome outcome =
            cli({"steps", "-"}, torn + "opt: a.cpp:7: Assertion `x' failed.\nStack dump:\n");
        QCOMPARE(outcome.status, 3);
        QVERIFY(outcome.out.contains("loop-rotate") && !outcome.out.contains("instcombine"));
        QVERIFY(outcome.err.contains("cut short") && outcome.err.contains("Assertion `x' failed."));
    }

    void logsWithShortenedLinesAreStillRead() {
        const QList<QByteArray> lines =
            (sampleLog() +
             logOf(llvmTool("llc"), {sampleModule(), "-o", scratch("a.s"), "-print-after=greedy,machine-cp"}))
                .split('\n');
        QRandomGenerator random(2);
        for (int round = 0; round < 30; ++round) {
            QList<QByteArray> damaged = lines;
            for (int edit = 0; edit < 60; ++edit) {
                QByteArray &line = damaged[random() % damaged.size()];
                line.truncate(random() % (line.size() + 1));
            }
            const std::unique_ptr<Run> run = tracedLog(damaged.join('\n'));
            QVERIFY2(!run->failure(), run->failure().value_or(Failure()).message.c_str());
            QVERIFY(everythingIn(*run).contains("define"));
        }
    }

    void aSecondModuleIsNoPassesDoing() {
        const QString other = writeScratch("other.ll", "define void @g() {\n  ret void\n}\n");
        const std::unique_ptr<Run> run = tracedLog(optLog(sampleModule(), "no-op-module", afterAll()) +
                                                   optLog(other, "no-op-module", afterAll()));
        QCOMPARE(stepsOf(*run),
                 (QStringList{"no-op-module [module] unchanged", "[next module] [module] changed",
                              "no-op-module [module] unchanged"}));
    }

    void changesOfUnloggedPassesGetAStepOfTheirOwn() {
        const QByteArray log =
            optLog(sampleModule(), "adce,sroa,adce",
                   {"-print-before=adce", "-print-after=adce", "-filter-print-funcs=square"});
        QCOMPARE(
            stepsOf(*tracedLog(log)),
            (QStringList{"adce square unchanged", "[not logged] [module] changed", "adce square unchanged"}));
    }

    void whatNeedsALiveRunIsRefused() {
        const QString log = writeScratch("a.log", sampleLog());
        for (const QStringList &command : {QStringList{"export", log, "-o", scratch("out.ll")},
                                           QStringList{"steps", log, "--skip", "2"}}) {
            const Outcome outcome = cli(command);
            QCOMPARE(outcome.status, 1);
            QVERIFY(outcome.err.contains("log of another compiler's run"));
        }
        QVERIFY(!QFile::exists(scratch("out.ll")));
        QVERIFY(cli({"steps", log, "--disable", "sroa", "--target", "native"})
                    .err.contains("--disable, --target change nothing"));
        QCOMPARE(cli({"steps", log}).err, "");

        for (const char *form : {"-print-changed=diff", "-print-changed=cdiff-quiet"}) {
            const Outcome diff = cli({"steps", "-"}, optLog(sampleModule(), "sroa", {form}));
            QCOMPARE(diff.status, 1);
            QVERIFY(diff.err.contains("plain -print-changed"));
            QVERIFY(cli({"steps", "-"}, logOf(llvmTool("llc"), {sampleModule(), "-o", scratch("a.s"), form}))
                        .err.contains("plain -print-changed"));
        }
    }
};

QTEST_GUILESS_MAIN(ReadingTest)
#include "reading.moc"
