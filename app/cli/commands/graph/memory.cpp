/// `irscope-cli graph --kind memory`: the buffers of one function, or of all that have any.
#include "commands/graph/graph.h"
#include "render/memory/dot.h"
#include "render/memory/labels.h"
#include "render/memory/picture.h"

namespace irscope::cli {
namespace {

QJsonArray blocksJson(const Buffer &buffer, bool begins) {
    QJsonArray blocks;
    for (const Buffer::Event &event : buffer.events)
        if (event.isStart == begins)
            blocks.append(text(event.blockName));
    return blocks;
}

QJsonObject bufferJson(const Buffer &buffer) {
    const Allocation &facts = buffer.facts;
    const auto detailOf = [&](Allocation::Source source) {
        return facts.source == source ? QJsonValue(text(buffer.detail)) : QJsonValue();
    };
    return {{"name", text(buffer.name)},
            {"placement", nameOf(facts.placement)},
            {"bytes", numberOrNull(facts.bytes)},
            {"slot", numberOrNull(facts.slot)},
            {"padding", qint64{facts.padding}},
            {"variable", textOrNull(buffer.variable)},
            {"request", detailOf(Allocation::Source::Marker)},
            {"allocator", detailOf(Allocation::Source::Call)},
            {"reason", reasonOf(buffer)},
            {"begins", blocksJson(buffer, true)},
            {"ends", blocksJson(buffer, false)}};
}

QJsonObject allocationJson(const MemoryChart &chart, const BufferChange &change) {
    QJsonArray live;
    for (const auto &[first, last] : blockRangesOf(chart, change))
        live.append(QJsonArray{text(chart.columns[first].name), text(chart.columns[last].name)});
    QJsonObject json = bufferJson(*change.after);
    json["function"] = text(chart.function);
    json["status"] = nameOf(change.changeKind);
    json["live"] = live;
    return json;
}

QJsonObject changeJson(const MemoryChart &chart, const BufferChange &change) {
    const auto side = [](const std::optional<Buffer> &buffer) {
        return buffer ? QJsonValue(bufferJson(*buffer)) : QJsonValue();
    };
    return {{"function", text(chart.function)},    {"name", text(change.latest().name)},
            {"change", nameOf(change.changeKind)}, {"note", text(change.note)},
            {"before", side(change.before)},       {"after", side(change.after)}};
}

QJsonObject functionJson(const MemoryChart &chart) {
    QJsonArray order;
    for (const MemoryChart::Column &column : chart.columns)
        if (column.changeKind != ChangeKind::Removed)
            order.append(text(column.name));
    return {{"name", text(chart.function)},
            {"order", order},
            {"stack_bytes", qint64{chart.after.stack}},
            {"stack_bytes_before", chart.before ? QJsonValue(qint64{chart.before->stack}) : QJsonValue()},
            {"peak_stack_bytes", qint64{chart.after.peak}},
            {"heap_bytes", qint64{chart.after.heap}}};
}

/// Returns the JSON result: "allocations" lists the buffers after the step, "changes" the changed buffers.
QJsonObject chartsJson(const std::vector<MemoryChart> &charts) {
    QJsonArray allocations, changes, functions;
    for (const MemoryChart &chart : charts) {
        functions.append(functionJson(chart));
        for (const BufferChange &change : chart.buffers) {
            if (change.after)
                allocations.append(allocationJson(chart, change));
            if (change.changeKind != BufferChangeKind::Same)
                changes.append(changeJson(chart, change));
        }
    }
    return {{"allocations", allocations}, {"changes", changes}, {"functions", functions}};
}

Result<std::vector<MemoryChart>> chartsOf(const Invocation &invocation, StepIndex base) {
    const Trace &trace = invocation.trace();
    const StepIndex step = invocation.step();
    const bool isChosen = invocation.function() != ValueId::None;
    std::vector<MemoryChart> charts;
    for (const ValueId function : isChosen ? std::vector{invocation.function()} : trace.functions()) {
        const auto hasBody = [&](StepIndex at) {
            const Version *version = trace.versionAt(function, at);
            return version && !version->blocks.empty();
        };
        const auto subject = [&](const char *middle) {
            return "'" + trace.nameAt(function, step) + "'" + middle + " after step " +
                   std::to_string(number(step));
        };
        if (!hasBody(base) && !hasBody(step)) {
            if (isChosen)
                return Failure{subject(" has no body")};
            continue;
        }
        const FunctionAt after{trace, step, function};
        if (const std::string why = whyNoMemoryInfo(after, invocation.document.capabilities()); !why.empty())
            return Failure{subject(" has no memory graph").append(": ").append(why)};
        if (MemoryChart chart = chartOf({trace, base, function}, after); isChosen || !chart.buffers.empty())
            charts.push_back(std::move(chart));
    }
    return charts;
}

} // namespace

Result<std::string> memoryGraph(const Invocation &invocation, const GraphOptions &own, StepIndex base) {
    Result<std::vector<MemoryChart>> charts = chartsOf(invocation, base);
    if (!charts)
        return charts.failure();
    if (own.format == GraphFormat::Json)
        return jsonText(chartsJson(*charts), invocation.runFailure());
    if (std::ranges::any_of(*charts, &MemoryChart::differs))
        std::erase_if(*charts, [](const MemoryChart &chart) { return !chart.differs(); });
    if (own.format == GraphFormat::Dot)
        return dotOf(*charts);
    return fileOf(drawingOf(*charts, Theme::light()), own.format);
}

} // namespace irscope::cli
