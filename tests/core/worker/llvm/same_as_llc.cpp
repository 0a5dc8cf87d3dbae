/// Code generation in steps, judged by llc: its objects, its assembly, its dumps and its switches.
#include "analysis/cfg/cfg_diff.h"
#include "client/run.h"
#include "document/files.h"
#include "model/listing.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"
#include "support/cli.h"
#include "support/difference.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

#include <map>
#include <set>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr const char *x86 = "x86_64-linux-gnu";
/// The preset on its own would run in clang, with clang's code generator.
constexpr const char *optsPipeline = "module(default<O2>)";

QString branches() {
    return source("tests/cases/codegen/branches.c");
}

/// A finished run, and the means to export it.
struct Recorded {
    explicit Recorded(Settings settings, const QString &file = branches())
        : request{*readInput(file), std::move(settings)} {
        if (request.settings.pipeline.source.empty())
            request.settings.pipeline.source = optsPipeline;
        run = std::make_unique<Run>(request, Limits());
        QObject::connect(run.get(), &Run::pipelineExpanded,
                         [this](const Pipeline &opened) { request.settings.pipeline = opened; });
        QObject::connect(run.get(), &Run::compiled, [this](const std::string &module) {
            request.input = {.name = request.input.name, .bytes = module};
        });
        run->wait();
    }

    [[nodiscard]] const Trace &trace() const { return *run->trace(); }
    [[nodiscard]] QByteArray error() const { return run->failure() ? run->failure()->message.c_str() : ""; }

    [[nodiscard]] QByteArray exported(ExportFormat format, StepIndex step = lastStep) const {
        RunRequest wanted = request;
        wanted.exportFormat = format;
        wanted.exportStep = step;
        Run exporting(wanted, {});
        exporting.wait();
        return QByteArray::fromStdString(exporting.failure() ? "failed: " + exporting.failure()->message
                                                             : exporting.exported());
    }

    [[nodiscard]] Outcome llc(QStringList arguments = {}) const {
        const Settings &settings = request.settings;
        arguments << "-relocation-model=pic" << QString("-O%1").arg(settings.llcLevel());
        if (!settings.cpu.empty())
            arguments << QString::fromStdString("-mcpu=" + settings.cpu);
        return test::run(llvmTool("llc"), arguments, exported(ExportFormat::Bitcode));
    }

    /// Those of code generation.
    [[nodiscard]] std::vector<StepIndex> stepsOf(const std::string &pass, const std::string &function) const {
        std::vector<StepIndex> steps;
        for (StepIndex step{1}; step <= trace().latest(); step = next(step))
            if (const StepStart &start = trace()[step].start;
                trace()[start.pass] == pass && trace()[start.unit] == function &&
                findNode(request.settings.pipeline, start.node)->stage == Stage::Generate)
                steps.push_back(step);
        return steps;
    }

    [[nodiscard]] ValueId idOf(const std::string &function) const {
        return *trace().findFunction(function, trace().latest());
    }

    [[nodiscard]] Comparison changeBy(const std::string &pass, const std::string &function) const {
        const StepIndex step = stepsOf(pass, function).at(0);
        return compare(trace(), idOf(function), previous(step), step);
    }

    RunRequest request;
    std::unique_ptr<Run> run;
};

/// Without slot indexes, the numbers of metadata, empty lines and the width of gaps.
QStringList plainLines(QString text) {
    static const QRegularExpression index("^(\\d+B)?\t", QRegularExpression::MultilineOption);
    static const QRegularExpression metadata("!\\d+|<0x[0-9a-f]+>|!DILocation\\([^)]*\\)");
    QStringList lines;
    for (const QString &line : text.remove(index).replace(metadata, "!").split('\n'))
        if (!line.trimmed().isEmpty())
            lines << line.simplified();
    return lines;
}

QStringList plainLines(const Listing &listing) {
    return plainLines(QString::fromStdString(textOf(listing)));
}

Settings settingsOfRow() {
    QFETCH(QString, target);
    QFETCH(QString, cpu);
    QFETCH(int, level);
    QFETCH(bool, debug);
    return {.target = {target.toStdString()},
            .cpu = cpu.toStdString(),
            .codegenLevel = std::uint8_t(level),
            .compilerFlags = {debug ? "-g" : "-g0", "-nogpulib"}};
}

void addTargets() {
    QTest::addColumn<QString>("target");
    QTest::addColumn<QString>("cpu");
    QTest::addColumn<int>("level");
    QTest::addColumn<bool>("debug");
    QTest::addColumn<QString>("file");
    QTest::newRow("exceptions") << x86 << "" << 2 << false << source("tests/cases/codegen/throws.cc");
    QTest::newRow("x86-64") << x86 << "" << 2 << false << branches();
    QTest::newRow("x86-64 -g") << x86 << "haswell" << 3 << true << branches();
    QTest::newRow("AArch64") << "aarch64-linux-gnu" << "" << 2 << false << branches();
    QTest::newRow("AArch64 GlobalISel") << "aarch64-linux-gnu" << "" << 0 << false << branches();
    QTest::newRow("RISC-V") << "riscv64-linux-gnu" << "" << 2 << false << branches();
    QTest::newRow("AMDGPU") << "amdgcn-amd-amdhsa" << "gfx1030" << 2 << false << branches();
}

/// The optional passes as llc meets them: the number that -opt-bisect-limit knows each by, and its name.
std::vector<std::pair<int, QString>> gatedPasses(const Recorded &recorded) {
    static const QRegularExpression line("BISECT: running pass \\((\\d+)\\) (.*) on (function|loop|module)");
    std::vector<std::pair<int, QString>> passes;
    for (const QRegularExpressionMatch &match : line.globalMatch(recorded.llc({"-opt-bisect-limit=-1"}).err))
        passes.emplace_back(match.captured(1).toInt(), match.captured(2));
    return passes;
}

} // namespace

class SameAsLlc : public QObject {
    Q_OBJECT

private slots:
    void aRecordedRunMakesLlcsObject_data() {
        addTargets();
        if (qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING"))
            QTest::newRow("stb_image") << "native" << "" << 2 << false << unoptimised("stb_image.c");
    }
    void aRecordedRunMakesLlcsObject() {
        Settings settings = settingsOfRow();
        settings.llvmOptions = {"-filetype=obj"};
        QFETCH(QString, file);
        const Recorded recorded(settings, file);
        QCOMPARE(recorded.error(), "");
        QVERIFY(std::ranges::any_of(recorded.trace().functions(), [&](ValueId function) {
            return listGlobal(recorded.trace(), function, lastStep).language == Language::Machine;
        }));
        const QByteArray object = recorded.llc({"-filetype=obj"}).out;
        QVERIFY(object.startsWith("\177ELF"));
        COMPARE_MODULES(QByteArray::fromStdString(recorded.run->exported()), object);
    }

    void everyStepReadsAsLlcPrintsIt_data() {
        addTargets();
        QTest::newRow("wasm32") << "wasm32" << "" << 2 << false << branches();
        QTest::newRow("Mach-O") << "arm64-apple-macos" << "" << 2 << false << branches();
        QTest::newRow("funclets") << "x86_64-pc-windows-msvc" << "" << 2 << false
                                  << source("tests/cases/codegen/throws.cc");
        QTest::newRow("COFF") << "x86_64-pc-windows-msvc" << "" << 2 << false << branches();
    }
    void everyStepReadsAsLlcPrintsIt() {
        Settings settings = settingsOfRow();
        settings.llvmOptions = {"-filetype=asm"};
        settings.verifyEach = true;
        QFETCH(QString, file);
        const Recorded recorded(settings, file);
        QCOMPARE(recorded.error(), "");
        const Trace &trace = recorded.trace();
        const Outcome llc = recorded.llc({"-print-after-all"});
        COMPARE_MODULES(QByteArray::fromStdString(recorded.run->exported()), llc.out);

        static const QRegularExpression dump("IR Dump After [^\n]* \\(([^ ]+)\\) \\*\\*\\*:\n(# Machine code "
                                             "for function (\\w+):.*?)# End machine",
                                             QRegularExpression::DotMatchesEverythingOption);
        std::map<std::pair<std::string, std::string>, std::size_t> seen;
        int compared = 0;
        for (const QRegularExpressionMatch &match : dump.globalMatch(llc.err)) {
            const std::string pass = match.captured(1).toStdString();
            const std::string function = match.captured(3).toStdString();
            const std::vector<StepIndex> steps = recorded.stepsOf(pass, function);
            if (steps.empty() || pass.ends_with("asm-printer") || !match.captured(2).contains("bb."))
                continue;
            const StepIndex step = steps.at(seen[{pass, function}]++);
            const QStringList ours = plainLines(listGlobal(trace, recorded.idOf(function), step));
            if (ours != plainLines(match.captured(2)))
                qWarning("after %s on %s", pass.c_str(), function.c_str());
            QCOMPARE(ours, plainLines(match.captured(2)));
            ++compared;
        }
        QVERIFY2(compared > 100, QByteArray::number(compared));

        const QString assembly = plainLines(llc.out).join('\n');
        for (const ValueId function : trace.functions()) {
            const Listing last = listGlobal(trace, function, trace.latest());
            if (last.blocks.empty()) // The inliner has taken it.
                continue;
            QCOMPARE(last.language, Language::Assembly);
            QVERIFY(assembly.contains(plainLines(last).join('\n')));
            QCOMPARE(std::ranges::count(last.lines, LineKind::Header, &Line::kind), 1);
            const Listing machine =
                listGlobal(trace, function, previous(trace.history(function).back().step));
            QVERIFY(std::ranges::equal(last.blocks, machine.blocks, {}, &ListedBlock::id, &ListedBlock::id));
            // Once it is machine code it stays so, and no two lines are taken for one.
            Language reached = Language::Llvm;
            for (const Trace::Change &change : trace.history(function)) {
                QVERIFY(change.version->language >= std::exchange(reached, change.version->language));
                std::set<std::uint64_t> keys;
                for (const Line &line : listGlobal(trace, function, change.step).lines)
                    QVERIFY2(keys.insert(line.key).second, line.text.c_str());
            }
        }
    }

    void blocksAndInstructionsKeepTheirIds() {
        const Recorded recorded({.target = {x86}});
        const Comparison selected = recorded.changeBy("x86-isel", "checked_sum");
        for (const ListedBlock &block : selected.before.blocks)
            QCOMPARE(std::ranges::count(selected.after.blocks, block.id, &ListedBlock::id), 1);

        const Comparison placed = recorded.changeBy("block-placement", "checked_sum");
        QVERIFY(std::ranges::count(movedBlocks(placed), true) > 0);
        for (const Comparison::Entry &entry : placed.entries)
            if (const Line &line = placed.lineOf(entry); line.text.find("CALL") != std::string::npos)
                QVERIFY2(entry.before >= 0 && entry.after >= 0 && !entry.textChanged, line.text.c_str());
        const std::vector<CfgEdge> edges = cfgOf(placed, CfgSide::After).edges;
        QCOMPARE(std::ranges::count(edges, "<1%", &CfgEdge::label), 1);
        QCOMPARE(std::ranges::count(edges, "100%", &CfgEdge::label), 0);

        // The blocks after one that goes get new numbers, which is no change to them or to jumps to them.
        const Comparison folded = recorded.changeBy("branch-folder", "dispatch");
        int renumbered = 0;
        for (const Comparison::Entry &entry : folded.entries)
            renumbered += entry.mark == LineChange::Same &&
                          folded.before.lines[entry.before].text != folded.after.lines[entry.after].text;
        QVERIFY(renumbered > 0);

        // What frame lowering adds often has the address of what it has just deleted.
        const Comparison framed = recorded.changeBy("prologepilog", "dispatch");
        int pseudos = 0;
        for (const Comparison::Entry &entry : framed.entries)
            if (entry.before >= 0 && framed.before.lines[entry.before].text.starts_with("  ADJCALLSTACK")) {
                QCOMPARE(entry.mark, LineChange::Removed);
                ++pseudos;
            }
        QVERIFY(pseudos > 0);
    }

    void switchingOffIsWhatLlcsFlagsDo() {
        const Recorded recorded({.target = {x86}});
        const QByteArray plain = recorded.llc().out;
        for (const auto &[pass, flag] : {std::pair("block-placement", "-disable-block-placement"),
                                         {"branch-folder", "-disable-branch-fold"},
                                         {"loop-reduce", "-disable-lsr"}}) {
            QCOMPARE(cli({"export", branches(), "--passes", optsPipeline, "--target", x86, "--disable", pass,
                          "-o", scratch("off.s")})
                         .err,
                     "");
            COMPARE_MODULES(readFile(scratch("off.s")), recorded.llc({flag}).out);
            QVERIFY2(readFile(scratch("off.s")) != plain, pass);
        }
        const QStringList passes = strings(
            cliJson({"steps", branches(), "--target", x86, "--disable=block-placement"})["steps"], "pass");
        QVERIFY(passes.contains("tailduplication") && !passes.contains("block-placement"));
        for (const char *analysis : {"machinedomtree", "machine-loops", "domtree", "slotindexes"})
            QVERIFY2(!passes.contains(analysis), analysis);
    }

    void anyChoiceOfPassesGivesLlcsCode() {
        Recorded recorded({.target = {x86}});
        const Pipeline whole = recorded.request.settings.pipeline;
        const QByteArray bitcode = recorded.exported(ExportFormat::Bitcode);
        const std::vector<std::pair<std::string, QString>> flags = {
            {"block-placement", "-disable-block-placement"},
            {"branch-folder", "-disable-branch-fold"},
            {"tailduplication", "-disable-tail-duplicate"},
            {"early-tailduplication", "-disable-early-taildup"},
            {"machine-cse", "-disable-machine-cse"},
            {"machine-sink", "-disable-machine-sink"},
            {"machine-cp", "-disable-copyprop"},
            {"early-machinelicm", "-disable-machine-licm"},
            {"peephole-opt", "-disable-peephole"},
            {"dead-mi-elimination", "-disable-machine-dce"},
            {"codegenprepare", "-disable-cgp"}};
        QRandomGenerator random(8);
        for (int round = 0; round < 6; ++round) {
            Pipeline &pipeline = recorded.request.settings.pipeline = whole;
            QStringList arguments = {"-relocation-model=pic"};
            for (const auto &[pass, flag] : flags)
                if (random() % 2 == 0) {
                    QVERIFY2(disableAll(pipeline, pass) > 0, pass.c_str());
                    arguments << flag;
                }
            COMPARE_MODULES(recorded.exported(ExportFormat::Assembly),
                            run(llvmTool("llc"), arguments, bitcode).out);
        }
    }

    void aSkipLeavesTheOtherFunctionsAlone() {
        const Recorded all({.target = {x86}});
        const StepIndex step = all.stepsOf("block-placement", "checked_sum").at(0);
        Settings settings = all.request.settings;
        settings.skips = {all.trace().keyOf(step)};
        const Recorded skipping(settings);
        QCOMPARE(skipping.trace()[step].status(), StepStatus::Skipped);
        const QString exported = plainLines(skipping.exported(ExportFormat::Assembly)).join('\n');
        const QString without = plainLines(all.llc({"-disable-block-placement"}).out).join('\n');
        const auto codeOf = [](const Recorded &run, const char *function) {
            return plainLines(listGlobal(run.trace(), run.idOf(function), lastStep)).join('\n');
        };
        QVERIFY(codeOf(skipping, "checked_sum") != codeOf(all, "checked_sum"));
        QVERIFY(without.contains(codeOf(skipping, "checked_sum")));
        QVERIFY(exported.contains(codeOf(skipping, "checked_sum")));
        QVERIFY(exported.contains(codeOf(all, "dispatch")) && !without.contains(codeOf(all, "dispatch")));
    }

    void anExportAtAStepLeavesOutTheLaterOptionalPasses() {
        const QByteArray text = readFile(branches());
        const Recorded recorded({.target = {x86}},
                                writeScratch("one.c", text.left(text.indexOf("// A jump"))));
        const std::vector<std::pair<int, QString>> gated = gatedPasses(recorded);
        const auto placement = std::ranges::find_if(gated, [](const auto &pass) {
            return pass.second.contains(
                QRegularExpression("block.placement", QRegularExpression::CaseInsensitiveOption));
        });
        QVERIFY(placement != gated.end());
        const StepIndex step = recorded.stepsOf("block-placement", "checked_sum").at(0);
        const auto upTo = [&](int limit) {
            return recorded.llc({QString("-opt-bisect-limit=%1").arg(limit)}).out;
        };
        COMPARE_MODULES(recorded.exported(ExportFormat::Assembly, step), upTo(placement->first));
        COMPARE_MODULES(recorded.exported(ExportFormat::Assembly, previous(step)),
                        upTo(placement->first - 1));
        QVERIFY(upTo(placement->first) != upTo(placement->first - 1));

        // All that llc can leave out is optional here, but for selection and the two-address pass.
        int optional = 0;
        for (StepIndex at{1}; at <= recorded.trace().latest(); at = next(at)) {
            const StepStart &start = recorded.trace()[at].start;
            optional += start.runReason == RunReason::Optional &&
                        findNode(recorded.request.settings.pipeline, start.node)->stage == Stage::Generate;
        }
        QCOMPARE(optional, std::ssize(gated) - 2);
    }

    void irAndShownTextFollowTheStep() {
        const Recorded recorded({.target = {x86}});
        const auto at = [&](const char *pass) { return recorded.stepsOf(pass, "dispatch").at(0); };
        const QByteArray optimised = recorded.exported(ExportFormat::Text);
        const auto irOf = [](const QString &text) {
            return plainLines(text).join('\n').remove(QRegularExpression("#\\d+"));
        };
        const QString loop = irOf(QString::fromStdString(
            textOf(listGlobal(recorded.trace(), recorded.idOf("checked_sum"),
                              recorded.stepsOf("stack-protector", "checked_sum").at(0)))));
        QVERIFY(optimised.contains("define") && !irOf(optimised).contains(loop));
        COMPARE_MODULES(recorded.exported(ExportFormat::Text, at("branch-folder")), optimised);
        COMPARE_MODULES(recorded.exported(ExportFormat::Text, recorded.trace().latest()), optimised);
        const QByteArray prepared = recorded.exported(ExportFormat::Text, at("codegenprepare"));
        QVERIFY(irOf(prepared).contains(loop));
        QCOMPARE(run(llvmTool("opt"), {"-passes=verify", "-disable-output"}, prepared).status, 0);
        COMPARE_MODULES(recorded.exported(ExportFormat::AsShown, at("codegenprepare")), prepared);

        const QString machine =
            plainLines(recorded.exported(ExportFormat::AsShown, at("branch-folder"))).join('\n');
        QVERIFY(machine.contains(
            plainLines(listGlobal(recorded.trace(), recorded.idOf("dispatch"), at("branch-folder")))
                .join('\n')));
        QVERIFY(machine.contains("# Machine code for function checked_sum") &&
                machine.contains("# Not yet machine IR: pick"));
        const QByteArray printed = recorded.exported(ExportFormat::AsShown, at("x86-asm-printer"));
        QVERIFY(printed.contains("\ndispatch:") && printed.contains("# Not yet assembly: pick"));
        QCOMPARE(cli({"show", branches(), "--passes", optsPipeline, "--target", x86}).out,
                 recorded.llc().out);
        QVERIFY(recorded.exported(ExportFormat::Object, next(recorded.trace().latest()))
                    .startsWith("failed: there is no step"));
    }

    void functionsThatTheBackEndMakesAreRecorded() {
        const Recorded thunks(
            {.target = {x86}, .compilerFlags = {"-mretpoline"}, .llvmOptions = {"-filetype=asm"}},
            writeScratch("call.c", "int call(int (*f)(void)) { return f() + 1; }"));
        QCOMPARE(thunks.error(), "");
        COMPARE_MODULES(QByteArray::fromStdString(thunks.run->exported()), thunks.llc().out);
        QCOMPARE(listGlobal(thunks.trace(), thunks.idOf("__llvm_retpoline_r11"), lastStep).language,
                 Language::Assembly);

        QByteArray twins = "extern volatile int v;\n";
        for (const char *name : {"a", "b", "c"})
            twins += "int " + QByteArray(name) + "(int x) { v = 1; v = 2; v = 3; v = 4; v = 5; return x + '" +
                     name + "'; }\n";
        const Recorded outlined({.pipeline = {.source = "module(default<Oz>)"},
                                 .target = {"aarch64-linux-gnu"},
                                 .llvmOptions = {"-filetype=asm"}},
                                writeScratch("twins.c", twins));
        COMPARE_MODULES(QByteArray::fromStdString(outlined.run->exported()), outlined.llc().out);
        const Trace::Change &born = outlined.trace().history(outlined.idOf("OUTLINED_FUNCTION_0")).front();
        QCOMPARE(outlined.trace()[outlined.trace()[born.step].start.pass], "machine-outliner");
        QCOMPARE(born.version->language, Language::Machine);
    }

    void theStageKeepsItsOrderAndItsRequiredPasses() {
        const Recorded recorded({.target = {x86}});
        const Pipeline &opened = recorded.request.settings.pipeline;
        Pipeline pipeline = opened;
        for (const PassNode &node : passesIn(opened, Stage::Generate, Stage::Generate)) {
            moveNode(pipeline, node.id, {});
            moveNodeByOne(pipeline, node.id, -1);
            removeNode(pipeline, node.id);
            setParameters(pipeline, node.id, "x");
            setEnabled(pipeline, node.id, !node.required);
        }
        QVERIFY(pipeline == opened);
        const NodeId added = addPass(pipeline, {"dce", "", Level::Function}, {{}, pipeline.passes.size()});
        QCOMPARE(findNode(pipeline, added)->stage, Stage::Optimise);
        QVERIFY(std::ranges::is_sorted(pipeline.passes, {}, &PassNode::stage));
        QCOMPARE(addPass(pipeline, {.name = "ccp", .language = Language::Spirv}, {}), NodeId::None);
    }

    void refusalsSayWhy_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString plain = writeScratch("plain.ll", "define void @f() {\n  ret void\n}\n");
        const auto row = [&](const char *option, const char *message) {
            QTest::newRow(option) << QStringList{plain, option} << 1 << message;
        };
        row("--disable=greedy", "it is a required pass");
        row("--disable=x86-isel", "it is a required pass");
        row("--disable=block-placment", "Did you mean 'block-placement'?");
        row("--cpu=haswel", "Did you mean 'haswell'?");
        row("--cpu=help", " znver4");
        row("--features=+avx22", "Did you mean 'avx2'?");
        row("--features=avx2", "needs a + or a -");
        QTest::newRow("fatal error") << QStringList{writeScratch(
                                            "crc.ll",
                                            "define i32 @f(i32 %a) {\n  %r = call i32 "
                                            "@llvm.x86.sse42.crc32.32.32(i32 %a, i32 %a)\n  ret i32 %r\n}\n")}
                                     << 3 << "the pass x86-isel on f failed: Cannot select";
        QTest::newRow("a processor of its own")
            << QStringList{writeScratch("own.ll",
                                        "define void @f() \"target-cpu\"=\"k8\" {\n  ret void\n}\n"),
                           "--cpu=haswell"}
            << 0 << "f is compiled for k8, not haswell";
    }
    void refusalsSayWhy() {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Outcome outcome = cli(QStringList{"steps", "--target", x86} + arguments);
        QVERIFY2(outcome.err.contains(message.toUtf8()), outcome.err);
        QCOMPARE(outcome.status, status);
    }
};

QTEST_GUILESS_MAIN(SameAsLlc)
#include "same_as_llc.moc"
