/// Blame, histories, search and hiding, against what the listings and comparisons of each step say.
#include "analysis/history/history.h"

#include "analysis/diff/hiding.h"
#include "analysis/history/search.h"
#include "invented.h"
#include "support/cli.h"
#include "workspace/options.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

#include <map>
#include <set>

using namespace irscope;
using namespace irscope::test;

namespace {

std::shared_ptr<const Trace> traceOf(const QString &file, const QString &passes = {}) {
    RunOptions options{.file = file.toStdString()};
    if (!passes.isNull())
        options.passes = passes.toStdString();
    Document document;
    std::vector<std::string> warnings;
    if (const std::optional<Failure> failure = openFile(document, options, warnings))
        qFatal("%s", failure->message.c_str());
    document.start();
    document.wait();
    if (document.failure())
        qFatal("%s: %s", qPrintable(passes), document.failure()->message.c_str());
    return document.run()->trace();
}

std::set<ValueId> globalsOf(const Trace &trace) {
    std::set<ValueId> globals;
    for (StepIndex step{}; step <= trace.latest(); step = next(step))
        globals.insert(trace[step].changed.begin(), trace[step].changed.end());
    return globals;
}

QString spelt(const std::optional<Blame> &blame) {
    const auto step = [](std::optional<StepIndex> one) {
        return one ? QString::number(number(*one)) : "never";
    };
    return blame ? "created " + step(blame->created) + ", changed " + step(blame->changed) + ", moved " +
                       step(blame->moved)
                 : "none";
}

bool hasBlock(const Listing &listing, ValueId block) {
    return std::ranges::count(listing.blocks, block, &ListedBlock::id) > 0;
}

/// Carries each line's blame from one comparison to the next. Empty if the index agrees throughout.
QString blameFault(const Trace &trace, ValueId function) {
    BlameIndex blameIndex(trace, function);
    blameIndex.extendTo(trace.latest());
    InstructionPrinter printer(trace);
    Listing before;
    std::vector<Blame> blames;
    for (const Trace::Change &change : trace.history(function)) {
        Comparison comparison = compare(std::move(before), listGlobal(trace, function, change.step));
        std::vector<Blame> now(comparison.after.lines.size());
        for (const Comparison::Entry &entry : comparison.entries) {
            if (isOld(entry.mark))
                continue;
            const Line &line = comparison.after.lines[entry.after];
            Blame &blame = now[entry.after] = entry.before < 0 ? Blame{change.step} : blames[entry.before];
            if (entry.textChanged)
                blame.changed = change.step;
            if (entry.mark == LineChange::MovedTo)
                if (const ValueId from = comparison.before.lines[entry.before].block;
                    from != line.block && hasBlock(comparison.after, from) &&
                    hasBlock(comparison.before, line.block))
                    blame.moved = change.step;
            if (line.kind != LineKind::Instruction && line.kind != LineKind::Debug)
                continue;
            const std::optional<Blame> told = blameIndex.blame(line.value, change.step);
            if (!told || std::tie(told->created, told->changed, told->moved) !=
                             std::tie(blame.created, blame.changed, blame.moved))
                return QStringLiteral("step %1, %2: %3, not %4")
                    .arg(QString::number(number(change.step)), line.text.c_str(), spelt(told), spelt(blame));
            printer.setVersion(*change.version, change.step);
            if (line.key % 8 == 0 && printer.find(line.value)->text != flattened(line.text))
                return QString::fromStdString(printer.find(line.value)->text + " for " + line.text);
        }
        blames = std::move(now);
        before = std::move(comparison.after);
    }
    return {};
}

QString blameFault(const Trace &trace) {
    for (const ValueId function : trace.functions())
        if (const QString fault = blameFault(trace, function); !fault.isEmpty())
            return QString::fromStdString(trace.nameAt(function, {})) + ", " + fault;
    return {};
}

/// Calls `visit` with the line and the history of every instruction that the trace ever has.
void forEachHistory(const Trace &trace, const std::function<void(const Line &, const History &)> &visit) {
    for (const ValueId function : trace.functions()) {
        BlameIndex blameIndex(trace, function);
        blameIndex.extendTo(trace.latest());
        std::set<ValueId> seen;
        for (const Trace::Change &change : trace.history(function))
            for (const Line &line : listGlobal(trace, function, change.step).lines)
                if (line.kind == LineKind::Instruction && seen.insert(line.value).second)
                    visit(line, historyOf(blameIndex, line.value, change.step));
    }
}

/// Gives each instruction of a module a tag of its own, which LLVM's copies inherit.
QString tagged(const QString &file, const QString &passes) {
    const Outcome prepared = run(llvmTool("opt"), {"-S", "-passes=" + passes, file});
    QByteArray text;
    int count = 0;
    for (const QByteArray &line : prepared.out.split('\n')) {
        const bool isWhole = line.startsWith("  ") && !line.startsWith("   ") && !line.endsWith('[');
        text += line + (isWhole ? ", !tag !{i32 " + QByteArray::number(++count) + "}\n" : "\n");
    }
    return writeScratch("tagged.ll", text);
}

} // namespace

class TracesTest : public QObject {
    Q_OBJECT

    std::map<QString, std::shared_ptr<const Trace>> real_;

private slots:
    void initTestCase() {
        real_["C with debug records"] = traceOf(unoptimised("stb_rect_pack.c", {"-O2", "-g"}));
        real_["C without names"] = traceOf(writeScratch(
            "bare.ll", run(llvmTool("opt"), {"-S", "-passes=strip", unoptimised("stb_rect_pack.c")}).out));
        real_["C++"] = traceOf(source("tests/cases/sources/shapes.cpp"));
        real_["awkward names"] = traceOf(source("tests/cases/inputs/awkward-names.ll"));
        real_["unnamed functions"] = traceOf(source("tests/cases/inputs/unnamed-functions.ll"));
        real_["SPIR-V"] = traceOf(source("tests/cases/gpu/light.frag"));
        real_["SPIR-V renumbered"] =
            traceOf(source("tests/cases/gpu/blur.comp"), "-O --compact-ids --strip-debug -O");
    }

    void blameAgreesWithTheDiffsOfRealRuns() {
        for (const auto &[name, trace] : real_)
            QCOMPARE(name + blameFault(*trace), name);
    }

    void blameAgreesWithTheDiffsOfRandomPipelines() {
        const QStringList passes = {"sroa",
                                    "instcombine<no-verify-fixpoint>",
                                    "simplifycfg",
                                    "gvn",
                                    "early-cse",
                                    "sink",
                                    "reassociate",
                                    "loop-mssa(licm)",
                                    "loop(loop-rotate)",
                                    "loop(indvars)",
                                    "reg2mem",
                                    "loop-unroll<runtime>",
                                    "jump-threading",
                                    "instnamer",
                                    "break-crit-edges",
                                    "adce"};
        QRandomGenerator random(1);
        for (int round = 0; round < 8; ++round) {
            QStringList pipeline;
            for (int i = 0; i < 10; ++i)
                pipeline << (i == 4 ? "cgscc(inline)"
                                    : "function(" + passes[random.bounded(int(passes.size()))] + ')');
            const QString text = pipeline.join(',');
            QCOMPARE(text + blameFault(*traceOf(unoptimised("stb_rect_pack.c"), text)), text);
        }
    }

    void blameAgreesWithTheDiffsOfInventedTraces() {
        for (unsigned seed = 1; seed <= 200; ++seed)
            QCOMPARE(QString::number(seed) +
                         blameFault(*invent({seed, seed % 4 == 0 ? Language::Machine : Language::Llvm})),
                     QString::number(seed));
    }

    void blameAgreesWithTheDiffsOfLongBlocksWithManyEdits() {
        for (unsigned seed = 1; seed <= 6; ++seed)
            QCOMPARE(blameFault(*invent({seed, Language::Llvm, int(seed), 300, 10, int(1U << (seed + 2))})),
                     QString());
    }

    void aBlameIndexThatGrowsStepByStepEndsUpTheSame() {
        const auto trace = invent({});
        const ValueId function = trace->functions().front();
        BlameIndex whole(*trace, function);
        whole.extendTo(trace->latest());
        BlameIndex growing(*trace, function);
        for (StepIndex step{}; step <= trace->latest(); step = next(step)) {
            QVERIFY(growing.extendTo(step) && !growing.extendTo(step));
            for (const Line &line : listGlobal(*trace, function, step).lines)
                QCOMPARE(spelt(growing.blame(line.value, step)), spelt(whole.blame(line.value, step)));
        }
    }

    void everyHistoryBeginsOnceAndLeadsToValuesThatExist() {
        for (const char *name : {"C without names", "SPIR-V"}) {
            const Trace &trace = *real_[name];
            std::map<History::RelatedValue::Kind, int> related;
            forEachHistory(trace, [&](const Line &, const History &history) {
                const std::vector<History::Event> &events = history.events;
                QVERIFY(!events.empty() && std::ranges::is_sorted(events, {}, &History::Event::step));
                for (const History::Event &event : events) {
                    QCOMPARE(event.kind == History::Event::Kind::Created, &event == &events.front());
                    QVERIFY(event.kind != History::Event::Kind::Deleted || &event == &events.back());
                    QVERIFY(!event.state.text.empty());
                    for (const History::RelatedValue &relative : event.relatedValues) {
                        ++related[relative.kind];
                        const std::string &text = relative.state.text;
                        QVERIFY2(!text.empty() && text.find("<badref>") == text.npos, text.c_str());
                    }
                }
            });
            QVERIFY(related[History::RelatedValue::Kind::ReplacedBy] > 5);
            QVERIFY(related[History::RelatedValue::Kind::CopyOf] > 0);
        }
    }

    void noCopyIsMatchedWithTheWrongOriginal_data() {
        QTest::addColumn<QString>("flag");
        QTest::addColumn<QString>("passes");
        for (const char *flag : {"-g0", "-gline-tables-only"})
            for (const char *passes : {"cgscc(inline)", "loop-unroll<O3;runtime>"})
                QTest::addRow("%s %s", flag, passes) << flag << passes;
    }

    void noCopyIsMatchedWithTheWrongOriginal() {
        QFETCH(QString, flag);
        QFETCH(QString, passes);
        const QString file =
            qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") ? "stb_image.c" : "stb_rect_pack.c";
        const auto trace = traceOf(tagged(unoptimised(file, {"-O2", flag}),
                                          "sroa,simplifycfg,early-cse,loop-mssa(loop-rotate,licm)"),
                                   passes);
        const auto tagOf = [](const std::string &text) {
            static const QRegularExpression tag("!tag !\\d+");
            return tag.match(QString::fromStdString(text)).captured();
        };
        int copies = 0;
        int told = 0;
        forEachHistory(*trace, [&](const Line &line, const History &history) {
            const History::Event &birth = history.events.front();
            copies += birth.step != StepIndex::Input && !tagOf(line.text).isEmpty();
            for (const History::RelatedValue &relative : birth.relatedValues)
                if (relative.kind == History::RelatedValue::Kind::CopyOf) {
                    ++told;
                    QVERIFY2(tagOf(relative.state.text) == tagOf(birth.state.text),
                             (birth.state.text + " is no copy of " + relative.state.text).c_str());
                }
        });
        qInfo("%d of %d copies have their original", told, copies);
        QVERIFY(told > 0 && told >= copies * (passes.contains("inline") ? 0.95 : 0.8));
    }

    void searchAgreesWithCountingTheLinesOfEachListing() {
        for (const char *name : {"C++", "awkward names", "SPIR-V"}) {
            const Trace &trace = *real_[name];
            const QStringList texts = {"LOAD",    "%1",   "nounwind", "i32 0, label",
                                       "oplabel", "\\C3", "OpName %l"};
            std::map<QString, std::set<std::tuple<StepIndex, ValueId, std::uint32_t>>> expected;
            for (const ValueId global : globalsOf(trace)) {
                std::map<QString, std::uint32_t> counts;
                for (const Trace::Change &change : trace.history(global)) {
                    QStringList lines;
                    for (const Line &line : listGlobal(trace, global, change.step, WithAttributes::Yes).lines)
                        lines << QString::fromStdString(flattened(line.text)).section("; preds", 0, 0);
                    for (const QString &text : texts)
                        if (const std::uint32_t count = lines.filter(text, Qt::CaseInsensitive).size();
                            std::exchange(counts[text], count) != count)
                            expected[text].emplace(change.step, global, count);
                }
            }
            QVERIFY(!expected.empty());
            for (const QString &text : texts) {
                std::set<std::tuple<StepIndex, ValueId, std::uint32_t>> found;
                for (const SearchMatch &searchMatch :
                     searchSteps(trace, {text.toStdString(), {}, trace.latest()})) {
                    found.emplace(searchMatch.step, searchMatch.global, searchMatch.after);
                    QVERIFY(QString::fromStdString(searchMatch.line).contains(text, Qt::CaseInsensitive));
                }
                QVERIFY2(found == expected[text], qPrintable(name + (": " + text)));
            }
        }
    }

    void aSearchCanBeStopped() {
        const Trace &trace = *real_["C++"];
        int asked = 0;
        QVERIFY(
            searchSteps(trace, {"load", {}, trace.latest()}, [&](double) { return ++asked < 3; }).empty());
        QCOMPARE(asked, 3);
    }

    void hidingLeavesTheCodeAndOnlyTheChangesThatShow() {
        const Trace &trace = *real_["C with debug records"];
        const QRegularExpression hidden(R"( *#dbg_.*\n|,? ![\w.]+ !\d+)");
        int calmed = 0;
        for (const ValueId function : std::span(trace.functions()).first(4))
            for (const Trace::Change &change : trace.history(function)) {
                const Comparison whole = compare(trace, function, previous(change.step), change.step);
                const Comparison shown = withoutHidden(whole, {true, true});
                const QString code = QString::fromStdString(textOf(whole.after)).remove(hidden);
                QCOMPARE(QString::fromStdString(textOf(withoutHidden(whole.after, {true, true}))), code);
                QCOMPARE(QString::fromStdString(textOf(shown.after)).remove(hidden), code);
                int before = 0;
                int after = 0;
                for (const Comparison::Entry &entry : shown.entries) {
                    QVERIFY(isNew(entry.mark) || entry.before == before++);
                    QVERIFY(isOld(entry.mark) || entry.after == after++);
                    for (const Reference &reference : shown.lineOf(entry).references)
                        QVERIFY(reference.begin + reference.length <= shown.lineOf(entry).text.size());
                    if (entry.mark != LineChange::Same)
                        continue;
                    QVERIFY(!QString::fromStdString(shown.lineOf(entry).text + '\n').contains(hidden));
                    // Neither new numbers nor an operand's new name are a change.
                    static const QRegularExpression locals(R"(%[\w.]+|^\d+)");
                    QCOMPARE(QString::fromStdString(shown.before.lines[entry.before].text).remove(locals),
                             QString::fromStdString(shown.after.lines[entry.after].text).remove(locals));
                }
                QVERIFY(before == std::ssize(shown.before.lines) && after == std::ssize(shown.after.lines));
                QVERIFY(!shown.differs || textOf(shown.before) != textOf(shown.after));
                calmed += shown.counts.changed < whole.counts.changed;
            }
        QVERIFY(calmed > 0);
    }

    /// The figures in docs/history.md are this test's.
    void aLargeFunctionHasBlameAndHistories_data() {
        QTest::addColumn<int>("blocks");
        QTest::addColumn<int>("edits");
        for (const int blocks : {1, 4000})
            for (const int edits : {20, 100})
                QTest::addRow("%d blocks, %d edits a version", blocks, edits) << blocks << edits;
    }

    void aLargeFunctionHasBlameAndHistories() {
        QFETCH(int, blocks);
        QFETCH(int, edits);
        const auto trace =
            invent({.blocks = blocks, .instructions = 20'000, .versions = 300, .editsPerVersion = edits});
        const ValueId function = trace->functions().front();
        const Listing listing = listGlobal(*trace, function, trace->latest());
        const std::clock_t start = std::clock();
        BlameIndex blameIndex(*trace, function);
        blameIndex.extendTo(trace->latest());
        const Line *changed = nullptr;
        for (const Line &line : listing.lines)
            if (line.kind == LineKind::Instruction &&
                blameIndex.blame(line.value, trace->latest()).value().changed)
                changed = &line;
        const std::clock_t blamed = std::clock();
        QVERIFY(changed);
        const History history = historyOf(blameIndex, changed->value, trace->latest());
        qInfo("blame %.1f ms, then a history %.1f ms", 1e3 * (blamed - start) / CLOCKS_PER_SEC,
              1e3 * (std::clock() - blamed) / CLOCKS_PER_SEC);
        QVERIFY(std::ranges::count(history.events, History::Event::Kind::Changed, &History::Event::kind) > 0);
    }
};

QTEST_GUILESS_MAIN(TracesTest)
#include "history.moc"
