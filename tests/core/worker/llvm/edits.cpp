/// Edits and isolation through the document, judged by the verifier and by running the code.
#include "document/files.h"
#include "document/function_edit.h"
#include "model/listing.h"
#include "pipeline/edit.h"
#include "support/difference.h"
#include "support/programs.h"
#include "workspace/options.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

QString text(const std::string &bytes) {
    return QString::fromStdString(bytes);
}

struct Subject {
    explicit Subject(const QString &file, const std::string &passes = "default<O2>",
                     std::vector<std::string> flags = {}) {
        RunOptions options{.file = file.toStdString(), .passes = passes, .compileCommands = "none"};
        options.settings.compilerFlags = std::move(flags);
        options.limits.seconds = 120;
        std::vector<std::string> warnings;
        if (const std::optional<Failure> failure = openFile(document, options, warnings))
            qFatal("%s", failure->message.c_str());
        document.start();
        document.wait();
        original = document.run()->trace();
    }

    [[nodiscard]] const Trace &trace() const { return *document.run()->trace(); }
    [[nodiscard]] QString failure() const { return text(document.failure().value_or(Failure()).message); }

    void change(const std::function<void(Settings &)> &how) {
        document.edit({}, how);
        document.wait();
    }

    void setEdit(const FunctionEdit &edit) {
        change([&](Settings &settings) { settings.edits = {edit}; });
    }

    [[nodiscard]] QByteArray module(StepIndex step = lastStep) const {
        const std::unique_ptr<Run> run = document.exportAt(step, ExportFormat::Text);
        run->wait();
        return QByteArray::fromStdString(run->failure() ? run->failure()->message : run->exported());
    }

    [[nodiscard]] FunctionEdit edit(const std::string &function, StepIndex step) const {
        return startEdit(*original, *original->findFunction(function, step), step);
    }

    /// Mostly of a function that the step ran on.
    FunctionEdit randomEdit(QRandomGenerator &random) const {
        const auto level = Level(random() % 4); // Each equally often, if the pipeline has it.
        for (int tries = 0;; ++tries) {
            const auto step = StepIndex(1 + random() % number(original->latest()));
            const StepStart &start = (*original)[step].start;
            const std::vector<ValueId> &among =
                start.functions.empty() || random() % 5 == 0 ? original->functions() : start.functions;
            const ValueId function = among[random() % among.size()];
            if ((start.level == level || tries > 1000) &&
                whyNotEditable(*original, document.settings().pipeline, function, step).empty())
                return startEdit(*original, function, step);
        }
    }

    /// For each step, an edit that changes nothing: of the named function, or else of one that the step ran
    /// on.
    [[nodiscard]] std::vector<FunctionEdit> editAtEveryStep(const std::string &name = "") const {
        std::vector<FunctionEdit> edits;
        for (StepIndex step{}; step <= original->latest(); step = next(step)) {
            const std::vector<ValueId> &unit = (*original)[step].start.functions;
            const std::vector<ValueId> &among = unit.empty() ? original->functions() : unit;
            const ValueId function =
                name.empty() ? among[number(step) % among.size()] : *original->findFunction(name, step);
            if (whyNotEditable(*original, document.settings().pipeline, function, step).empty())
                edits.push_back(startEdit(*original, function, step));
        }
        return edits;
    }

    /// The final module, from a run that has just this edit and records nothing.
    [[nodiscard]] QByteArray moduleWith(const FunctionEdit &edit) const {
        RunRequest request = document.request();
        request.settings.edits = {edit};
        request.exportFormat = ExportFormat::Text;
        Run run(request, {});
        run.wait();
        return QByteArray::fromStdString(run.failure() ? run.failure()->message : run.exported());
    }

    Document document;
    std::shared_ptr<const Trace> original;
};

QString program() {
    return source("tests/cases/edits/program.c");
}

QByteArray outputOf(const QByteArray &module) {
    const Outcome outcome = run(llvmTool("lli"), {"-O0", "-"}, module);
    return outcome.status == 0 ? outcome.out : "failed: " + outcome.err;
}

FunctionEdit replaced(FunctionEdit edit, const QString &pattern, const QString &by, std::size_t pick = 0) {
    QString whole = text(edit.text);
    std::vector<QRegularExpressionMatch> matches;
    for (const QRegularExpressionMatch &match : QRegularExpression(pattern).globalMatch(whole))
        matches.push_back(match);
    if (!matches.empty()) {
        const QRegularExpressionMatch &match = matches[pick % matches.size()];
        whole.replace(match.capturedStart(), match.capturedLength(),
                      match.captured().replace(QRegularExpression(pattern), by));
    }
    edit.text = whole.toStdString();
    return edit;
}

/// The lines after a step that are not the same lines before it, then the reverse.
std::pair<QStringList, QStringList> linesChangedBy(const Trace &trace, StepIndex step) {
    const ValueId function = trace[step].start.functions.at(0);
    const auto onlyIn = [&](StepIndex one, StepIndex other) {
        std::set<std::pair<std::uint64_t, std::uint64_t>> others;
        for (const Line &line : listGlobal(trace, function, other).lines)
            others.emplace(line.key, line.content);
        QStringList lines;
        for (const Line &line : listGlobal(trace, function, one).lines)
            if (!others.contains({line.key, line.content}))
                lines << text(line.text);
        return lines;
    };
    return {onlyIn(step, previous(step)), onlyIn(previous(step), step)};
}

/// The steps of passes, each with its unit and the number of instructions that it leaves.
QStringList passSteps(const Trace &trace) {
    QStringList steps;
    for (StepIndex index{1}; index <= trace.latest(); index = next(index))
        if (const Step &step = trace[index]; step.start.runReason != RunReason::Edit)
            steps << text(trace[step.start.pass] + " on " + trace[step.start.unit] + ' ' +
                          trace[step.start.loop] + ": " + nameOf(step.status()) + ", " +
                          std::to_string(step.moduleSize));
    return steps;
}

/// Three compile units of one file, with equal fields. `f` gets code from each by inlining.
QString linkedUnits(const QString &flag) {
    const QString file = writeScratch("unit.c", R"(
#if PART == 0
int g(int), h(int);
int f(int x) { return g(x) + h(x); }
__attribute__((nodebug)) int plain(int x) { return h(x); }
#elif PART == 1
int g(int x) { return x * 3; }
#else
int h(int x) { return x ^ 5; }
#endif
)");
    QStringList parts;
    for (const QString part : {"0", "1", "2"}) {
        parts << scratch("unit" + part + ".bc");
        run(llvmTool("clang"), {flag, "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c",
                                "-DPART=" + part, file, "-o", parts.back()});
    }
    return writeScratch("units" + flag + ".ll", run(llvmTool("llvm-link"), parts << "-S").out);
}

int rounds(int usual) {
    return qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") ? usual * 5 : usual;
}

} // namespace

class EngineTest : public QObject {
    Q_OBJECT

private slots:
    void unchangedTextChangesNothingAtAnyStep_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("passes");
        const QString shapes = source("tests/cases/sources/shapes.cpp");
        QTest::newRow("C") << program() << "default<O2>";
        QTest::newRow("C++") << shapes << "default<O2>";
        // Nothing but the walk's own end erases the functions that the inliner has emptied.
        QTest::newRow("no globaldce") << shapes << "cgscc(inline,function(sroa,loop-mssa(licm)))";
        QTest::newRow("units of one file") << linkedUnits("-g") << "default<O1>";
        QTest::newRow("units for remarks only") << linkedUnits("-Rpass=inline") << "cgscc(inline),globaldce";
        if (qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING"))
            QTest::newRow("stb_rect_pack") << source("tests/cases/sources/stb_rect_pack.c") << "default<O3>";
    }

    void unchangedTextChangesNothingAtAnyStep() {
        QFETCH(QString, file);
        QFETCH(QString, passes);
        Subject subject(file, passes.toStdString(), {"-g"});
        const QByteArray unedited = subject.module();
        subject.change([&](Settings &settings) { settings.edits = subject.editAtEveryStep(); });
        QCOMPARE(subject.failure(), "");
        std::uint32_t edits = 0;
        for (StepIndex step{1}; step <= subject.trace().latest(); step = next(step))
            if (subject.trace()[step].start.runReason == RunReason::Edit) {
                ++edits;
                QCOMPARE(linesChangedBy(subject.trace(), step).first.join('\n'), "");
            }
        QVERIFY(edits > number(subject.original->latest()) / 2);
        QCOMPARE(passSteps(subject.trace()), passSteps(*subject.original));
        QCOMPARE(subject.module(), unedited);
    }

    void aRealEditLeavesTheOtherFunctionsAloneAtAnyStep_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("C") << program();
        QTest::newRow("C++") << source("tests/cases/sources/shapes.cpp");
    }

    void aRealEditLeavesTheOtherFunctionsAloneAtAnyStep() {
        QFETCH(QString, file);
        const QByteArray added =
            "int other(int x) __asm__(\"other\");\nint other(int x) { return x ^ 7654321; }\n";
        Subject subject(writeScratch("with other." + file.section('.', -1), readFile(file) + added),
                        "default<O2>", {"-g"});
        const QByteArray unedited = subject.module();
        std::vector<FunctionEdit> edits = subject.editAtEveryStep("other");
        for (std::size_t i = 0; i + 1 < edits.size(); ++i) // The last one brings the constant back.
            edits[i] = replaced(edits[i], ", 7654321", ", " + QString::number(1000000 + i));
        subject.change([&](Settings &settings) { settings.edits = edits; });
        QCOMPARE(subject.failure(), "");
        QVERIFY(subject.module(StepIndex{1}).contains(", 1000000"));
        QCOMPARE(passSteps(subject.trace()), passSteps(*subject.original));
        QCOMPARE(subject.module(), unedited);
    }

    void aChangedLineKeepsTheCompileUnits() {
        Subject subject(linkedUnits("-g"), "cgscc(inline),no-op-module");
        const FunctionEdit edit = subject.edit("f", subject.original->latest());
        QCOMPARE(subject.moduleWith(replaced(edit, "= xor ", "= or ")).replace("= or ", "= xor "),
                 subject.module());
    }

    /// llvm-extract writes `!llvm.dbg.cu` and the module's flags too.
    void anExtractedFunctionIsAnEditThatChangesNothing() {
        Subject subject(linkedUnits("-g"), "no-op-module");
        FunctionEdit edit = subject.edit("g", StepIndex::Input);
        edit.text = run(llvmTool("llvm-extract"), {"-S", "-func=g", "-"}, subject.module()).out.toStdString();
        QVERIFY(text(edit.text).contains("!llvm.dbg.cu"));
        QCOMPARE(subject.moduleWith(edit), subject.module());
    }

    void everyRareConstructSurvives_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("rarities") << "sources/rarities.ll";
        for (const char *name : {"awkward-names", "callbr-indirectbr-edges", "funclet-edges", "invoke-edges",
                                 "unnamed-functions", "unreachable-blocks", "switch-shared-targets"})
            QTest::newRow(name) << QString("inputs/%1.ll").arg(name);
    }

    void everyRareConstructSurvives() {
        QFETCH(QString, file);
        Subject subject(source("tests/cases/" + file), "");
        const QByteArray unedited = subject.module();
        subject.change([&](Settings &settings) {
            for (const ValueId function : subject.original->functions())
                putEdit(settings, startEdit(*subject.original, function, StepIndex::Input));
        });
        QCOMPARE(subject.failure(), "");
        QCOMPARE(number(subject.trace().latest()), subject.original->functions().size());
        QCOMPARE(subject.module(), unedited);
    }

    void aNewFunctionLeavesTheOthersAlone_data() { aRealEditLeavesTheOtherFunctionsAloneAtAnyStep_data(); }

    /// A new function changes the call graph, so a walk of it has to start again.
    void aNewFunctionLeavesTheOthersAlone() {
        QFETCH(QString, file);
        Subject subject(file, "default<O2>", {"-g"});
        const QByteArray unedited = subject.module();
        QRandomGenerator random(2);
        for (int i = 0; i < rounds(15); ++i) {
            FunctionEdit edit = subject.randomEdit(random);
            edit.text += "define void @added() {\n  ret void\n}\n";
            const QByteArray result = subject.moduleWith(edit);
            const Outcome removed =
                run(llvmTool("llvm-extract"), {"-S", "-delete", "-func=added", "-"}, result);
            QVERIFY2(removed.status == 0, result.left(500));
            const QByteArray both = unedited + "define void @added() {\n  ret void\n}\n";
            COMPARE_MODULES2(removed.out,
                             run(llvmTool("llvm-extract"), {"-S", "-delete", "-func=added", "-"}, both).out,
                             (edit.after.pass + " on " + edit.after.unit).c_str());
        }
    }

    void newEffectsAndCallsAreNotHiddenByCachedAnalyses_data() {
        QTest::addColumn<QString>("lines");
        QTest::newRow("store") << "store i32 9, ptr @state";
        QTest::newRow("escape")
            << "store volatile ptr @state, ptr @slot\n %p = load volatile ptr, ptr @slot\n"
               "store i32 9, ptr %p";
        QTest::newRow("call of an earlier function") << "call void @early()";
        QTest::newRow("call of a later function") << "call void @late()";
        QTest::newRow("recursion") << "call i32 @read(i1 true)";
    }

    void newEffectsAndCallsAreNotHiddenByCachedAnalyses() {
        QFETCH(QString, lines);
        Subject subject(
            writeScratch("effects.ll", R"(
@state = internal global i32 0
@other = internal global i32 0
@slot = global ptr null
define void @early() noinline {
  store i32 9, ptr @state
  ret void
}
define void @f() noinline {
  store i32 1, ptr @other
  ret void
}
define i32 @read(i1 %stops) noinline {
  br i1 %stops, label %stop, label %go
stop:
  store i32 9, ptr @state
  ret i32 0
go:
  store i32 1, ptr @state
  call void @f()
  %v = load i32, ptr @state
  ret i32 %v
}
define void @late() noinline {
  store i32 9, ptr @state
  ret void
}
define i32 @main() {
  %v = call i32 @read(i1 false)
  ret i32 %v
}
)"),
            "require<globals-aa>,cgscc(function(require<memoryssa>)),cgscc(inline,function(gvn))");
        QCOMPARE(run(llvmTool("lli"), {"-"}, subject.module()).status, 1);
        for (const FunctionEdit &edit : subject.editAtEveryStep("f")) {
            if (edit.after.pass == "gvn" && edit.after.unit == "read")
                break; // It has forwarded the first store.
            const QByteArray module = subject.moduleWith(replaced(edit, "ret void", lines + "\n  ret void"));
            QVERIFY2(run(llvmTool("lli"), {"-"}, module).status == 9,
                     QByteArray::fromStdString(edit.after.pass + " on " + edit.after.unit) + '\n' + module);
        }
    }

    void aFunctionThatTheInlinerHasDeletedCannotBeCalled() {
        Subject subject(writeScratch("dead.ll", "define internal void @g() {\n  ret void\n}\n"
                                                "define void @f() {\n  call void @g()\n  ret void\n}\n"),
                        "cgscc(inline,no-op-cgscc)");
        const FunctionEdit edit = subject.edit("f", previous(subject.original->latest()));
        const QByteArray result =
            subject.moduleWith(replaced(edit, "ret void", "call void @g()\n  ret void"));
        QVERIFY2(result.contains("error: ") && result.contains("'@g'"), result);
    }

    void randomEditsRunAsTheyRead_data() {
        QTest::addColumn<QString>("flag");
        QTest::newRow("plain") << "-g0";
        QTest::newRow("debug records") << "-g";
    }

    void randomEditsRunAsTheyRead() {
        QFETCH(QString, flag);
        Subject subject(program(), "default<O2>", {flag.toStdString()});
        const QByteArray unedited = outputOf(subject.module());
        QVERIFY2(!unedited.startsWith("failed"), unedited);
        QRandomGenerator random(flag == "-g" ? 3 : 4);
        for (int i = 0; i < rounds(12); ++i) {
            FunctionEdit edit = subject.randomEdit(random);
            // A new way out of a block, which may be in a loop, then a new loop with a call of a new
            // function.
            edit = replaced(edit, R"(  br label (%[\w.]+)(.*\n))",
                            "  br i1 true, label \\1, label %never\\2never:\n  unreachable\n", random());
            edit = replaced(edit, R"(\n  ret )",
                            "\n  br label %before\nbefore:\n  br label %again\nagain:\n"
                            "  %round = phi i32 [ 0, %before ], [ %following, %again ]\n"
                            "  %following = call i32 @successor(i32 %round)\n"
                            "  %more = icmp ult i32 %following, 5\n"
                            "  br i1 %more, label %again, label %after\nafter:\n  ret ",
                            random());
            edit.text.insert(
                0, "define internal i32 @successor(i32 %n) {\n  %m = add i32 %n, 1\n  ret i32 %m\n}\n");
            const bool changesMeaning = i % 2 == 1;
            if (changesMeaning)
                edit = replaced(edit, R"((xor i32 %[\w.]+), 1000003)", "\\1, 1000033", random());
            subject.setEdit(edit);
            QCOMPARE(subject.failure(), "");
            const std::optional<StepIndex> step = findEditStep(subject.trace(), edit);
            QVERIFY(step);
            const QByteArray expected = changesMeaning ? outputOf(subject.module(*step)) : unedited;
            QVERIFY2(!expected.startsWith("failed"), expected);
            QCOMPARE(outputOf(subject.module()), expected);
        }
    }

    void theDiffHoldsJustTheChangedLine() {
        Subject subject(program(), "default<O2>", {"-g"});
        const std::span<const Trace::Change> history =
            subject.original->history(*subject.original->findFunction("grid", StepIndex::Input));
        for (std::size_t i = 0; i < history.size(); i += 4) {
            const FunctionEdit edit = replaced(subject.edit("grid", history[i].step), "= xor ", "= sub ");
            subject.setEdit(edit);
            const auto [now, before] = linesChangedBy(subject.trace(), *findEditStep(subject.trace(), edit));
            QCOMPARE(now.size(), 1);
            QCOMPARE(before, QStringList{QString(now[0]).replace("= sub ", "= xor ")});
        }
    }

    void numbersKeepTheirMeaningAfterAToggle() {
        // Without globaldce, the numbers of the global, the node and the group all belong to @unused.
        Subject subject(writeScratch("shift.ll", R"(
@0 = private constant i8 1
@1 = private constant i8 2
declare void @g()
define internal i8 @unused() {
  %v = load i8, ptr @0
  ret i8 %v
}
define i8 @f(ptr %p) {
  %dead = load i8, ptr %p, !range !0
  %gone = call i8 @llvm.abs.i8(i8 1, i1 false) cold
  call void @g() nounwind
  %v = load volatile i8, ptr @1, !annotation !1
  ret i8 %v
}
!0 = !{i8 0, i8 9}
!1 = !{!"kept"}
)"),
                        "globaldce,function(dce,no-op-function)");
        const FunctionEdit edit = replaced(subject.edit("f", subject.original->latest()), "ret i8 %v",
                                           "%w = add i8 %v, 5\n  ret i8 %w");
        QVERIFY(text(edit.text).contains("ptr @0"));
        subject.change([&](Settings &settings) {
            settings.edits = {edit};
            disableAll(settings.pipeline, "globaldce");
        });
        QCOMPARE(subject.failure(), "");
        QCOMPARE(subject.document.run()->warnings().size(), 0);
        const QByteArray module = subject.module();
        for (const char *line : {"load volatile i8, ptr @1, align 1, !annotation !0", "!0 = !{!\"kept\"}",
                                 "{ nounwind }", "add i8 %v, 5"})
            QVERIFY2(module.contains(line), module);
    }

    void anEditWithInlinedMetadataOutlivesTheInliner() {
        Subject subject(program(), "function(sroa),cgscc(inline),no-op-module,default<O1>", {"-g"});
        const QByteArray expected = outputOf(subject.module());
        StepIndex step{1};
        while ((*subject.original)[(*subject.original)[step].start.pass] != "no-op-module")
            step = next(step);
        const FunctionEdit edit = subject.edit("main", step);
        QVERIFY(text(edit.text).contains("inlinedAt") && text(edit.text).contains("!alias.scope"));
        subject.change([&](Settings &settings) {
            settings.edits = {edit};
            disableAll(settings.pipeline, "inline");
        });
        QCOMPARE(subject.failure(), "");
        QVERIFY(!subject.trace()[*findEditStep(subject.trace(), edit)].changed.empty());
        QCOMPARE(outputOf(subject.module()), expected);
    }

    void anEditWhoseStepOrFunctionIsGoneIsLeftOutWithAWarning() {
        Subject subject(program(), "function(sroa),globaldce");
        FunctionEdit ofNothing = subject.edit("mix", StepIndex::Input);
        ofNothing.function = "missing";
        subject.change([&](Settings &settings) {
            settings.edits = {ofNothing, subject.edit("mix", StepIndex{1})};
            disableAll(settings.pipeline, "sroa");
        });
        QCOMPARE(subject.failure(), "");
        const std::vector<std::string> &warnings = subject.document.run()->warnings();
        QCOMPARE(warnings.size(), 2);
        QCOMPARE(text(warnings[0]),
                 "the edit of 'missing' is left out: there is no such function in the input");
        QVERIFY2(text(warnings[1])
                     .contains(QRegularExpression("'mix' is left out.*sroa on \\w+, no longer occurs")),
                 warnings[1].c_str());
    }

    void aSkipRightAfterAnEditStillHolds() {
        Subject subject(program(), "function(sroa,instcombine<no-verify-fixpoint>)");
        FunctionEdit edit = subject.edit("mix", StepIndex{1});
        edit.text.insert(0, "declare void @unused()\n");
        subject.change([&](Settings &settings) {
            settings.edits = {edit};
            settings.skips = {subject.original->keyOf(StepIndex{2})};
        });
        QCOMPARE(subject.trace().latest(), next(subject.original->latest()));
        QCOMPARE(subject.trace()[StepIndex{3}].start.runReason, RunReason::SkippedByUser);
    }

    void isolationKeepsWhatIsNeededAndIsCached() {
        Subject subject(program());
        subject.change([](Settings &settings) { settings.isolation.function = "even"; });
        QCOMPARE(subject.failure(), "");
        QStringList names;
        for (const ValueId id : subject.trace().functions())
            names << text(subject.trace().nameAt(id, StepIndex::Input));
        names.sort();
        QCOMPARE(names, (QStringList{"even", "mix", "odd"}));
        const RunRequest request = subject.document.request();
        QVERIFY(request.input.compiled.find("@even(") != std::string::npos &&
                request.input.compiled.find("@main(") == std::string::npos &&
                request.settings.isolation.function.empty());

        // The counter is only written here, but read by what was cut away.
        const QByteArray module = subject.module();
        QVERIFY2(module.contains("define internal i32 @even(i32 noundef") && module.contains("ptr @calls"),
                 module);
        const std::shared_ptr<const Trace> first = subject.document.run()->trace();
        subject.document.start();
        subject.document.wait();
        const auto last = [](const Trace &trace) {
            return text(
                textOf(listGlobal(trace, *trace.findFunction("even", trace.latest()), trace.latest())));
        };
        QCOMPARE(last(subject.trace()), last(*first));

        subject.document.undoStack().undo();
        subject.document.wait();
        QCOMPARE(subject.trace().latest(), subject.original->latest());
    }

    void anIsolatedMainStillRuns() {
        Subject subject(program(), "default<O2>", {"-g"});
        const QByteArray expected = outputOf(subject.module());
        subject.change([](Settings &settings) { settings.isolation.function = "main"; });
        QCOMPARE(outputOf(subject.module()), expected);
    }

    void anyFunctionCanBeIsolated() {
        for (const char *file : {"sources/rarities.ll", "inputs/unnamed-functions.ll"}) {
            Subject subject(source(QString("tests/cases/") + file), "globaldce");
            for (const ValueId function : subject.original->functions()) {
                const std::string name = subject.original->nameAt(function, StepIndex::Input);
                subject.change([&](Settings &settings) { settings.isolation.function = name; });
                QCOMPARE(subject.failure(), "");
                const ValueId same = *subject.trace().findFunction(name, StepIndex::Input);
                QVERIFY2(subject.trace().versionAt(same, subject.trace().latest()), name.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(EngineTest)
#include "edits.moc"
