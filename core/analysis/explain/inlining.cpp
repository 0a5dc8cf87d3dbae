#include "analysis/explain/inlining.h"

#include "analysis/explain/remarks.h"
#include "analysis/history/clone_source.h"
#include "base/text.h"

#include <map>
#include <set>

namespace irscope {
namespace {

/// Returns the message without the names of the two functions, which come first.
std::string reasonIn(const Remark &remark) {
    for (const std::string_view lead : {"' because ", "': ", " because "})
        if (const std::size_t at = remark.message.find(lead); at != std::string::npos)
            return remark.message.substr(at + lead.size());
    return remark.message;
}

/// Returns true if the instruction's callee is the function. LLVM prints a callee right before its arguments.
bool calls(const Trace &trace, const Instruction &instruction, ValueId function) {
    const LineTemplate &line = trace[instruction.lineTemplate];
    return std::ranges::any_of(line.placeholders, [&](const Placeholder &placeholder) {
        return placeholder.kind == Placeholder::Kind::Global &&
               ValueId{instruction.operands.at(placeholder.operand)} == function &&
               (opcodeOf(line) == "OpFunctionCall" || line.text[placeholder.offset] == '(');
    });
}

std::optional<FunctionFate::Caller> callsIn(const Trace &trace, const Version &caller, ValueId function,
                                            StepIndex step) {
    FunctionFate::Caller found;
    for (const BlockIndex block : caller.blocks)
        for (const InstructionIndex index : trace[block].instructions)
            if (calls(trace, trace[index], function) && found.calls++ == 0)
                found.call = {caller.id, trace[block].id, trace[index].id, step};
    return found.calls == 0 ? std::nullopt : std::optional(found);
}

} // namespace

FunctionFate fateOf(const Trace &trace, ValueId function, StepIndex last) {
    FunctionFate fate;
    // For each caller, the reasons of the last step that gave any.
    std::map<ValueId, std::pair<StepIndex, std::vector<std::string>>> refusals;
    for (StepIndex step{1}; step <= last; step = next(step)) {
        if (lowerCase(trace[trace[step].start.pass]).find("inline") == std::string::npos)
            continue;
        const std::vector<Remark> &remarks = trace.outputOf(step).remarks;
        const std::string name = trace.nameAt(function, previous(step));
        for (const Remark &remark : remarks) {
            if (argumentOf(trace, remark, "Callee") != name)
                continue;
            if (remark.kind == Remark::Kind::Passed) {
                fate.inlinedInto.push_back({remark.functionId, step, remark.position});
            } else if (remark.kind == Remark::Kind::Missed) {
                auto &[latest, reasons] = refusals[remark.functionId];
                if (std::exchange(latest, step) != step)
                    reasons.clear();
                if (std::ranges::count(reasons, reasonIn(remark)) == 0)
                    reasons.push_back(reasonIn(remark));
            }
        }
        // A log and SPIR-V's optimiser have no remarks.
        for (const ValueId caller :
             remarks.empty() ? std::span(trace[step].changed) : std::span<const ValueId>())
            if (std::ranges::count(inlinedInto(trace, caller, step), function, &Version::id) > 0)
                fate.inlinedInto.push_back({caller, step});
    }

    for (const ValueId id : trace.functions()) {
        const Version *caller = trace.versionAt(id, last);
        const auto refused = refusals.find(id);
        std::optional<FunctionFate::Caller> kept =
            caller ? callsIn(trace, *caller, function, last) : std::nullopt;
        if (!kept && caller && caller->blocks.empty() && caller->kind == Version::Kind::Function &&
            refused != refusals.end())
            kept = {{.global = id, .value = id, .step = refused->second.first},
                    1}; // A file of remarks has no code.
        if (!kept)
            continue;
        const Version *callee = trace.versionAt(function, last);
        kept->reason = refused != refusals.end() ? join(refused->second.second, "; ")
                       : callee && callee->blocks.empty()
                           ? "its definition is unavailable"
                           : "no inliner has given a reason, since none considered the call";
        fate.keptIn.push_back(std::move(*kept));
    }
    for (const Trace::Change &change : trace.history(function))
        if (change.step <= last)
            fate.deleted = change.version ? std::nullopt : std::optional(change.step);
    return fate;
}

std::string summaryOf(const FunctionFate &fate) {
    std::set<ValueId> callers;
    for (const FunctionFate::InlinedCall &call : fate.inlinedInto)
        callers.insert(call.caller);
    std::string summary = callers.empty() ? "Never inlined"
                                          : "Inlined at " + counted(fate.inlinedInto.size(), "call") +
                                                " in " + counted(callers.size(), "function");
    if (!fate.keptIn.empty())
        summary += ", kept in " + counted(fate.keptIn.size(), "function");
    if (fate.deleted)
        summary += ", then deleted at step " + std::to_string(number(*fate.deleted));
    return summary;
}

} // namespace irscope
