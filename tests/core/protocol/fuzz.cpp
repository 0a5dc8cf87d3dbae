/// Damages the records of real runs at random. Whatever a trace accepts can be printed, compared and drawn.
/// IRSCOPE_FUZZ_ROUNDS sets the number of rounds for each run. A round's number is its seed.
#include "analysis/diff/readable.h"
#include "analysis/diff/rows.h"
#include "analysis/history/history.h"
#include "analysis/history/search.h"
#include "analysis/history/source_map.h"
#include "analysis/memory/chart.h"
#include "analysis/resources/diff.h"
#include "analysis/resources/graph_cache.h"
#include "analysis/runs/run_diff.h"
#include "layout/layered.h"
#include "model/module_text.h"
#include "protocol/wire.h"
#include "render/cfg/block_order_picture.h"
#include "render/cfg/picture.h"
#include "render/dot.h"
#include "render/memory/dot.h"
#include "render/resources/dot.h"
#include "support/programs.h"

#include <QTemporaryDir>
#include <QTest>

#include <random>

using namespace irscope;
using namespace irscope::test;

namespace {

const char *const program = R"(void *malloc(unsigned long);
void use(int *, int *);
int total;
static int twice(int x) { return 2 * x; }
int sum(int n) {
    int local[4], *heap = malloc(16);
    for (int i = 0; i < n; ++i)
        switch (i & 3) {
        case 0: total += twice(i); break;
        case 1: use(local, heap);
        }
    return total;
})";

const char *const branches = R"(define i32 @f(i32 %a, i1 %c) {
  br i1 %c, label %then, label %end
then:
  %b = add i32 %a, 0
  br label %end
end:
  %r = phi i32 [ %b, %then ], [ 7, %0 ]
  ret i32 %r
})";

using Frames = std::vector<std::string>;

Frames recorded(const RunRequest &request) {
    std::string bytes;
    appendFrame(bytes, Request(request));
    bytes = run(built("bin/irscope-worker"), {}, QByteArray::fromStdString(bytes)).out.toStdString();
    Frames frames;
    for (std::string_view rest = bytes; std::optional<Record> record = takeRecord(rest);) {
        // The time of a step differs between runs, and a round must be repeatable.
        if (auto *end = std::get_if<record::StepEnd>(&*record))
            end->microseconds = 1;
        if (!std::holds_alternative<record::Compiled>(*record))
            appendFrame(frames.emplace_back(), *record);
    }
    return frames;
}

/// Most changes are small, since those are the ones that can pass for valid.
void damage(Frames &frames, std::mt19937 &random) {
    const std::size_t index = random() % frames.size();
    std::string &frame = frames[index];
    char &byte = frame[4 + random() % (frame.size() - 4)];
    switch (random() % 8) {
    case 0:
        frame = frames[random() % frames.size()];
        break;
    case 1:
        frames.erase(frames.begin() + std::ptrdiff_t(index));
        break;
    case 2:
        byte = char(random());
        break;
    case 3:
        byte = 0;
        break;
    case 4:
    case 5:
        byte = char(byte ^ 1 << random() % 4);
        break;
    default:
        byte = char(byte + (random() % 2 == 0 ? 1 : -1));
    }
}

/// Appends the records up to the first that is refused. Returns whether all were accepted.
bool feed(Trace &trace, const Frames &frames) {
    try {
        for (std::string_view frame : frames)
            if (std::optional<Record> record = takeRecord(frame))
                trace.append(*record);
        return true;
    } catch (const std::runtime_error &) {
        return false;
    }
}

void drawChange(const Trace &trace, ValueId id, StepIndex before, StepIndex after) {
    const Comparison comparison = compare(trace, id, before, after);
    std::ignore = foldsOf(wrapRows(sideBySideRows(comparison), 40));
    const Comparison shown = readable(comparison, ReadableOptions::all());
    std::ignore = foldsOf(wrapRows(unifiedRows(shown), 40), 30);
    std::ignore = unifiedRows(comparison);
    std::ignore = BlockOrderPicture(comparison);
    for (const CfgSide side : {CfgSide::Before, CfgSide::After, CfgSide::Merged}) {
        const CfgDiff flow = cfgOf(comparison, side);
        std::ignore = dotOf(flow);
        std::ignore = layOut(measure(flow));
    }
    std::ignore = dotOf(std::array{chartOf({trace, before, id}, {trace, after, id})});
}

/// Does what the commands and views do with a trace. Returns the size of the module's final text.
std::size_t useAll(const Trace &trace, const Trace &intact) {
    const StepIndex last = trace.latest();
    SourceMap source(trace);
    for (StepIndex step{}; step <= last; step = next(step))
        for (const ValueId id : trace[step].changed) {
            if (!trace.versionNear(id, step))
                throw std::logic_error("a step changed something that has no version");
            drawChange(trace, id, previous(step), step);
            if (const Version *version = trace.versionAt(id, step))
                std::ignore = source.locate(*version);
        }
    for (const ValueId id : trace.functions()) {
        drawChange(trace, id, StepIndex::Input, last);
        BlameIndex blameIndex(trace, id);
        blameIndex.extendTo(last);
        for (const StepIndex step : {StepIndex::Input, last})
            for (const Line &line : listGlobal(trace, id, step).lines)
                std::ignore = historyOf(blameIndex, line.value, step);
    }
    for (std::uint32_t id = 1; id < trace.annotationCount(); ++id)
        std::ignore = annotationLine(trace, AnnotationId{id}, last);
    std::ignore = compare(trace, ValueId::None, StepIndex::Input, last);
    std::ignore = searchSteps(trace, {.text = "a", .last = last});
    std::ignore = compareRuns({intact, intact.latest()}, {trace, last});
    ResourceGraphCache resources(trace);
    std::ignore = dotOf(merge(resources.at(StepIndex::Input), resources.at(last)));
    return moduleText(trace, last).size();
}

} // namespace

Q_DECLARE_METATYPE(RunRequest)

class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void whatATraceAcceptsCanBeUsed_data() {
        QTest::addColumn<RunRequest>("request");
        QTest::newRow("C with debug information") << RunRequest{
            {"a.c", "", Input::Format::C, program},
            {.pipeline = {.source = "function(sroa),cgscc(inline),function(simplifycfg,loop(loop-rotate))"},
             .compilerFlags = {"-gline-tables-only", "-fdebug-compilation-dir=."}}};
        QTest::newRow("machine code") << RunRequest{
            {"a.ll", "", Input::Format::Ir, branches},
            {.pipeline = {.source = "instsimplify"}, .target = {"x86_64-linux-gnu"}, .codegenLevel = 0}};
        const QByteArray shader = readFile(source("tests/cases/inputs/bindings-used-indirectly.spvasm"));
        QTest::newRow("SPIR-V") << RunRequest{
            {"a.spvasm", "", Input::Format::Spirv, shader.toStdString()},
            {.pipeline = {.source = "--inline-entry-points-exhaustive --eliminate-dead-code-aggressive",
                          .language = Language::Spirv}}};
    }

    void whatATraceAcceptsCanBeUsed() {
        QFETCH(RunRequest, request);
        request.memoryLimit = std::uint64_t{8} << 30;
        const QTemporaryDir folder;
        request.scratchFolder = folder.path().toStdString();
        const Frames frames = recorded(request);
        Trace intact;
        QVERIFY(feed(intact, frames));
        QVERIFY(intact.latest() != StepIndex::Input && useAll(intact, intact) > 0);

        const int rounds = std::max(300, qEnvironmentVariableIntValue("IRSCOPE_FUZZ_ROUNDS"));
        int accepted = 0;
        for (int round = 0; round < rounds; ++round) {
            std::mt19937 random(round);
            Frames damaged = frames;
            for (int count = 0; count <= round % 3; ++count)
                damage(damaged, random);
            Trace trace;
            accepted += feed(trace, damaged);
            try {
                useAll(trace, intact);
            } catch (const std::exception &error) {
                QFAIL(qPrintable(QStringLiteral("round %1: %2").arg(round).arg(error.what())));
            }
        }
        QVERIFY2(accepted > rounds / 20 && accepted < rounds - rounds / 20, QByteArray::number(accepted));
    }
};

QTEST_GUILESS_MAIN(FuzzTest)
#include "fuzz.moc"
