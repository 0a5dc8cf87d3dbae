#include "analysis/explain/remarks.h"

#include "analysis/functions/origin.h"
#include "base/hash.h"

#include <algorithm>

namespace irscope {
namespace {

std::string reasonIn(const Trace &trace, const Remark &remark, const Remark &verdict) {
    constexpr std::string_view lead = "loop not vectorized: ";
    std::string reason = messageWithLines(trace, remark);
    if (reason.starts_with(lead))
        reason.erase(0, lead.size());
    if (remark.position.line != 0 && remark.position.line != verdict.position.line)
        reason += " (" + describe(trace, remark.position, verdict.position) + ')';
    return reason;
}

} // namespace

std::string_view argumentOf(const Trace &trace, const Remark &remark, std::string_view key) {
    for (const Remark::Argument &argument : remark.arguments)
        if (trace[argument.key] == key)
            return remark.valueOf(argument);
    return {};
}

std::string describe(const Trace &trace, const SourcePosition &position, const SourcePosition &from) {
    const std::string &file = trace[position.file];
    return (position.path == from.path ? "line " : file.substr(file.rfind('/') + 1) + ':') +
           std::to_string(position.line);
}

std::string messageWithLines(const Trace &trace, const Remark &remark) {
    std::string message;
    for (const Remark::Argument &argument : remark.arguments) {
        message += remark.valueOf(argument);
        // A function's name says where it is, and so does a value that is a location itself.
        const std::string &key = trace[argument.key];
        const SourcePosition &at = argument.position;
        if (at.line == 0 || at == remark.position || key == "Callee" || key == "Caller" ||
            key == "Function" || remark.valueOf(argument).ends_with(':' + std::to_string(at.column)))
            continue;
        message += " at " + describe(trace, at, remark.position);
        if (at.path == remark.position.path && at.line == remark.position.line)
            message += ", column " + std::to_string(at.column);
    }
    return remark.arguments.empty() ? remark.message : message;
}

bool hasOnlyRemarks(const Trace &trace) {
    const Version *first =
        trace.functions().empty() ? nullptr : trace.versionAt(trace.functions().front(), StepIndex::Input);
    return first && first->kind == Version::Kind::Function && first->blocks.empty() &&
           !trace.outputOf(StepIndex{1}).remarks.empty();
}

bool isInSystemHeader(const Trace &trace, const Remark &remark) {
    return remark.position.line == 0 ? isLibrarySymbol(remark.function)
                                     : isSystemPath(trace[remark.position.path]);
}

void DistinctRemarks::extend(const Trace &trace, StepIndex last) {
    while (read_ < last) {
        read_ = next(read_);
        for (const Remark &remark : trace.outputOf(read_).remarks) {
            Hash hash = Hash().add(number(remark.pass)).add(remark.function).add(remark.message);
            const auto add = [&](const SourcePosition &position) {
                hash.add(number(position.path)).add(position.line);
            };
            add(remark.position);
            for (const Remark::Argument &argument : remark.arguments)
                add(argument.position);
            if (remark.position.line == 0)
                hash.add(number(remark.block)).add(number(remark.instruction));
            const auto [index, isNew] = indices_.try_emplace(hash.value(), remarks_.size());
            if (isNew)
                remarks_.push_back({read_, &remark});
            else
                remarks_[index->second] = {read_, &remark, remarks_[index->second].count + 1};
        }
    }
}

std::vector<LoopVerdict> loopVerdictsOf(const Trace &trace, StepIndex last) {
    std::vector<LoopVerdict> verdicts;
    for (StepIndex step{1}; step <= last; step = next(step)) {
        if (trace[trace[step].start.pass] != "loop-vectorize")
            continue;
        // The reasons for a loop come before the remark that sums them up.
        std::vector<const Remark *> reasons;
        for (const Remark &remark : trace.outputOf(step).remarks) {
            if (remark.name.starts_with("Interleaving"))
                continue;
            if (remark.kind != Remark::Kind::Passed && remark.name != "MissedDetails")
                reasons.push_back(&remark);
            if (remark.kind == Remark::Kind::Analysis && remark.name != "AllDisabled")
                continue;
            LoopVerdict &verdict =
                verdicts.emplace_back(LoopVerdict{step, &remark, remark.name == "Vectorized"});
            for (const Remark *reason : std::exchange(reasons, {}))
                if (std::string text = reasonIn(trace, *reason, remark);
                    std::ranges::count(verdict.reasons, text) == 0)
                    verdict.reasons.push_back(std::move(text));
            if (verdict.reasons.empty() && !verdict.isVectorised)
                verdict.reasons.emplace_back(
                    "the vectoriser is off at this level, unless a pragma asks for it");
        }
    }
    return verdicts;
}

} // namespace irscope
