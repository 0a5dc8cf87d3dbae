/// Edits and isolation through the document, judged by the verifier and by running the code.
#include "document/files.h"
#include "document/function_edit.h"
#include "document/options.h"
#include "model/listing.h"
#include "pipeline/edit.h"
#include "support/programs.h"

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

    Document document;
    std::shared_ptr<const Trace> original;
};

QString program() {
    return source("tests/edits/program.c");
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
        for (const Line &line : list(trace, function, other).lines)
            others.emplace(line.key, line.content);
        QStringList lines;
        for (const Line &line : list(trace, function, one).lines)
            if (!others.contains({line.key, line.content}))
                lines << text(line.text);
        return lines;
    };
    return {onlyIn(step, previous(step)), onlyIn(previous(step), step)};
}

int rounds(int usual) {
    return qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") ? usual * 5 : usual;
}

} // namespace

class EngineTest : public QObject {
    Q_OBJECT

private slots:
    void unchangedTextChangesNothing_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("flag");
        QTest::newRow("C") << program() << "-g0";
        QTest::newRow("debug records") << program() << "-g";
        QTest::newRow("C++") << source("tests/cases/sources/shapes.cpp") << "-g";
    }

    void unchangedTextChangesNothing() {
        QFETCH(QString, file);
        QFETCH(QString, flag);
        Subject subject(file, "default<O2>", {flag.toStdString()});
        const QByteArray unedited = subject.module();
        QRandomGenerator random(1);
        std::vector<FunctionEdit> edits(rounds(12));
        for (FunctionEdit &edit : edits)
            edit = subject.randomEdit(random);
        subject.change([&](Settings &settings) {
            for (const FunctionEdit &edit : edits)
                putEdit(settings, edit);
        });
        QCOMPARE(subject.failure(), "");
        for (const FunctionEdit &edit : edits) {
            const std::optional<StepIndex> step = findEditStep(subject.trace(), edit);
            QVERIFY(step);
            QCOMPARE(linesChangedBy(subject.trace(), *step).first, QStringList());
        }
        QCOMPARE(subject.module(), unedited);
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

    void goingOnMostlyGivesTheUneditedResult_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<int>("count");
        const QString shapes = source("tests/cases/sources/shapes.cpp");
        QTest::newRow("C") << program() << "default<O2>" << rounds(20);
        // Nothing but the walk's own end erases the functions that the inliner has emptied.
        QTest::newRow("no globaldce")
            << shapes << "cgscc(inline,function(sroa,loop-mssa(licm)))" << rounds(6);
        if (qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING")) {
            QTest::newRow("C++") << shapes << "default<O2>" << 50;
            QTest::newRow("stb_rect_pack")
                << source("tests/cases/sources/stb_rect_pack.c") << "default<O2>" << 50;
        }
    }

    /// A declaration that nothing uses makes the pipeline start afresh, and has no other effect.
    void goingOnMostlyGivesTheUneditedResult() {
        QFETCH(QString, file);
        QFETCH(QString, passes);
        QFETCH(int, count);
        Subject subject(file, passes.toStdString());
        const QByteArray unedited = subject.module();
        QRandomGenerator random(2);
        int same = 0;
        for (int i = 0; i < count; ++i) {
            FunctionEdit edit = subject.randomEdit(random);
            edit.text.insert(0, "declare void @unused()\n");
            RunRequest request = subject.document.request();
            request.settings.edits = {edit};
            request.exportFormat = ExportFormat::Text;
            Run run(request, {});
            run.wait();
            QVERIFY2(!run.failure(), run.failure().value_or(Failure()).message.c_str());
            const QByteArray result = QByteArray::fromStdString(run.exported())
                                          .replace("\ndeclare void @unused()\n", "")
                                          .replace("\ndeclare void @unused() local_unnamed_addr\n", "");
            same += result == unedited;
            if (result != unedited)
                qInfo("differs after %s on %s", edit.after.pass.c_str(), edit.after.unit.c_str());
        }
        qInfo("%d of %d are the same", same, count);
        QVERIFY(same >= count * 9 / 10);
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
        QCOMPARE(subject.trace()[StepIndex{3}].start.gate, Gate::SkippedByUser);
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
        QVERIFY(request.input.format == Input::Format::Ir && request.settings.isolation.function.empty());

        // The counter is only written here, but read by what was cut away.
        const QByteArray module = subject.module();
        QVERIFY2(module.contains("define internal i32 @even(i32 noundef") && module.contains("ptr @calls"),
                 module);
        const std::shared_ptr<const Trace> first = subject.document.run()->trace();
        subject.document.start();
        subject.document.wait();
        const auto last = [](const Trace &trace) {
            return text(textOf(list(trace, *trace.findFunction("even", trace.latest()), trace.latest())));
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
#include "engine.moc"
