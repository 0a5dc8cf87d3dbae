/// `irscope-cli remarks`: lists the optimization remarks of the passes, each with its instruction.
#include "analysis/explain/remarks.h"

#include "analysis/diff/added_locations.h"
#include "command.h"
#include "model/listing.h"
#include "output.h"

namespace irscope::cli {
namespace {

struct RemarksOptions {
    std::optional<std::string> pass;
    std::optional<std::string> kind;
    bool isBrief = false;
};

/// Caches the printed lines of the function version that the latest remark was about.
class LineCache {
public:
    explicit LineCache(const Trace &trace) : trace_(trace) {}

    /// Returns the text of `value` before `step`, which may have deleted it. Empty for `ValueId::None`.
    std::string textOf(ValueId value, ValueId function, StepIndex step) {
        const Version *version = trace_.versionAt(function, previous(step));
        if (value == ValueId::None)
            return {};
        if (std::exchange(version_, version) != version) {
            texts_.clear();
            const Listing listing = listGlobal(trace_, function, previous(step));
            for (const Line &line : listing.lines)
                texts_[line.value] = withoutAddedLocation(flattened(line.text));
            for (const ListedBlock &block : listing.blocks)
                texts_[block.id] = block.name;
        }
        return texts_[value];
    }

private:
    [[nodiscard]] std::string withoutAddedLocation(std::string line) const {
        constexpr std::string_view start = ", !dbg !";
        if (const std::size_t at = line.find(start); hasAddedLocations_ && at != std::string::npos)
            line.erase(at, line.find(',', at + start.size()) - at);
        return line;
    }

    const Trace &trace_;
    const bool hasAddedLocations_ = onlyTracksLocations(trace_);
    const Version *version_ = nullptr;
    std::unordered_map<ValueId, std::string> texts_;
};

QJsonObject withPosition(QJsonObject object, const Trace &trace, const SourcePosition &position) {
    object["file"] = textOrNull(trace[position.file]);
    object["line"] = lineOrNull(position.line);
    object["column"] = position.line == 0 ? QJsonValue() : qint64{position.column};
    return object;
}

QJsonObject jsonOf(const Trace &trace, const RunRemark &found, LineCache &lines) {
    const auto &[step, remark, count] = found;
    QJsonArray arguments;
    for (const Remark::Argument &argument : remark->arguments)
        arguments.append(withPosition(
            {{"key", text(trace[argument.key])}, {"value", QString::fromUtf8(remark->valueOf(argument))}},
            trace, argument.position));
    return withPosition(
        {{"step", qint64{number(step)}},
         {"pass", passOrNull(trace, step)},
         {"reported_as", text(trace[remark->pass])},
         {"kind", remarkKinds.at(number(remark->kind))},
         {"name", text(remark->name)},
         {"function", text(remark->function)},
         {"block", textOrNull(lines.textOf(remark->block, remark->functionId, step))},
         {"instruction", textOrNull(lines.textOf(remark->instruction, remark->functionId, step))},
         {"message", text(remark->message)},
         {"arguments", arguments},
         {"hotness", remark->hotness == 0 ? QJsonValue() : qint64(remark->hotness)},
         {"count", qint64{count}}},
        trace, remark->position);
}

void print(const Trace &trace, const RunRemark &found, LineCache &lines, const Terminal &terminal) {
    using enum Style;
    const auto &[step, remark, count] = found;
    const std::string block = lines.textOf(remark->block, remark->functionId, step);
    const Style style = std::array{Green, Yellow, Faint}.at(number(remark->kind));
    std::cout << terminal(Bold, "step " + std::to_string(number(step)) + ' ' + trace[trace[step].start.pass])
              << ' ' << terminal(style, remarkKinds.at(number(remark->kind))) << " in "
              << printable(remark->function) << (block.empty() ? "" : ", block " + printable(block))
              << (remark->position.line == 0 ? "" : ", " + printable(describe(trace, remark->position, {})))
              << ": " << printable(messageWithLines(trace, *remark))
              << (count > 1 ? " (" + std::to_string(count) + " times)" : "") << '\n';
    if (const std::string instruction = lines.textOf(remark->instruction, remark->functionId, step);
        !instruction.empty())
        std::cout << "    " << terminal(Faint, instruction) << '\n';
}

std::vector<RunRemark> listRemarks(const Invocation &invocation, bool isBrief) {
    const Trace &trace = invocation.trace();
    std::vector<RunRemark> all;
    if (isBrief) {
        DistinctRemarks distinct;
        distinct.extend(trace, invocation.step());
        std::ranges::copy_if(distinct.all(), std::back_inserter(all), [&](const RunRemark &one) {
            return !invocation.options.step || one.step == invocation.step();
        });
        return all;
    }
    for (StepIndex step = invocation.options.step ? invocation.step() : StepIndex{1};
         step <= invocation.step(); step = next(step))
        for (const Remark &remark : trace.outputOf(step).remarks)
            all.push_back({step, &remark});
    return all;
}

int remarks(Invocation &invocation, const RemarksOptions &own) {
    invocation.document.tracksLocations = invocation.document.wantsAllRemarks = true;
    if (const std::optional<Failure> failure = invocation.record())
        return invocation.fail(*failure);
    const Options &options = invocation.options;
    const Trace &trace = invocation.trace();
    std::vector<RunRemark> found = listRemarks(invocation, own.isBrief);
    std::erase_if(found, [&](const RunRemark &one) {
        const Remark &remark = *one.remark;
        return (own.pass && *own.pass != trace[trace[one.step].start.pass] &&
                *own.pass != trace[remark.pass]) ||
               (own.kind && *own.kind != remarkKinds.at(number(remark.kind))) ||
               (options.function && remark.functionId != invocation.function()) ||
               (own.isBrief && isInSystemHeader(trace, remark));
    });
    const Terminal terminal = invocation.terminal();
    LineCache lines(trace);
    QJsonArray listed;
    for (const RunRemark &one : found) {
        if (options.json)
            listed.append(jsonOf(trace, one, lines));
        else
            print(trace, one, lines, terminal);
    }
    if (found.empty() && !options.json)
        std::cout << terminal(Style::Faint, "No remarks.") << '\n';
    return invocation.finish({{"remarks", listed}});
}

} // namespace

void declareRemarks(Command &command) {
    RemarksOptions &own =
        command.define("remarks", remarks, "List what passes did and did not do, in their own words",
                       "  irscope-cli remarks a.c --kind missed --function main\n"
                       "  irscope-cli remarks a.c --pass loop-vectorize\n"
                       "  irscope-cli remarks build --saved-remarks --brief");
    command.addText("--pass", own.pass, "NAME", "Only those of this pass");
    command.addFlag("--brief", own.isBrief, "Leave out repeats, and those in system headers");
    command.addText("--kind", own.kind, "WORD", "Only those of this kind", Command::Optional,
                    {remarkKinds.begin(), remarkKinds.end()});
}

} // namespace irscope::cli
