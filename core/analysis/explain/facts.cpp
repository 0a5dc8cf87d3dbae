#include "analysis/explain/facts.h"

#include "analysis/explain/inlining.h"
#include "analysis/explain/remarks.h"

#include <map>

namespace irscope {
namespace {

Spans operator+(Spans first, const Spans &second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Spans words(std::string text) {
    return {{std::move(text)}};
}

/// Returns a function's name as a link to its header.
Span linkToFunction(const Trace &trace, ValueId function, StepIndex step) {
    return {trace.nameAt(function, step), false, {.global = function, .value = function, .step = step}};
}

class ExplanationWriter {
public:
    ExplanationWriter(const FunctionLocals &locals, SourceMap &sources)
        : locals_(locals), sources_(sources) {}

    void addCall(const Explanation::Inlining &call) {
        constexpr std::size_t mostInstructions = 8;
        const Trace &trace = locals_.trace;
        const Result<ValueId> callee = trace.findFunction(call.callee, locals_.step);
        if (call.callee.empty() || !callee)
            return;
        const std::string why = !call.reason.empty()
                                    ? call.reason
                                    : "its cost, " + std::to_string(call.decidingCost) + ", is " +
                                          (call.inlines ? "" : "not ") + "below the threshold, " +
                                          std::to_string(call.decidingThreshold);
        add("Inlining",
            {Spans{linkToFunction(trace, *callee, locals_.step)} +
             words((call.inlines ? " would be inlined here: " : " would not be inlined here: ") + why)});
        if (!call.reason.empty() || call.cost != call.decidingCost ||
            call.threshold != call.decidingThreshold)
            facts.back().lines.push_back(words("An ordinary call at -O2 has the cost " +
                                               std::to_string(call.cost) + " and the threshold " +
                                               std::to_string(call.threshold)));
        const FunctionLocals inCallee(trace, *callee, locals_.step);
        std::vector<Spans> lines;
        std::int64_t total = 0;
        std::int64_t rest = 0;
        for (const auto &[instruction, cost] : call.instructions) {
            total += cost;
            if (lines.size() < mostInstructions)
                lines.push_back(words(std::to_string(cost) + ": ") + link(inCallee, instruction));
            else
                rest += cost;
        }
        if (call.instructions.size() > mostInstructions)
            lines.push_back(words(std::to_string(rest) + ": " +
                                  std::to_string(call.instructions.size() - mostInstructions) +
                                  " more instructions"));
        if (total != call.cost)
            lines.push_back(
                words(std::to_string(call.cost - total) + ": the call itself, and bonuses and penalties"));
        add("What makes up the cost", std::move(lines));
    }

    void addClobber(const Explanation::Clobber &clobber) {
        std::vector<Spans> lines;
        lines.reserve(clobber.clobbers.size());
        for (const LocalIndex writer : clobber.clobbers)
            lines.push_back(link(locals_, writer));
        if (clobber.definition == "liveOnEntry")
            lines.push_back(words("No earlier write in this function"));
        else if (lines.empty() && !clobber.definition.empty())
            lines.push_back(locals_.resolve(clobber.definition));
        add("Clobbered by", std::move(lines));
    }

    void addAlias(const std::string &alias, LocalIndex other) {
        if (!alias.empty())
            add(alias == "no"        ? "Does not alias"
                : alias == "may"     ? "May alias"
                : alias == "partial" ? "Partly overlaps"
                                     : "Must alias",
                {link(locals_, other)});
    }

    void addValue(const Explanation &value) {
        if (value.uniformity != Explanation::Uniformity::NotApplicable)
            add("Uniformity", {words(value.uniformity == Explanation::Uniformity::Uniform
                                         ? "Uniform: the same in all threads of a wave"
                                         : "Divergent: it may differ between threads")});
        if (!value.knownBits.empty())
            add("Known bits", {value.knownBits.find_first_not_of('?') == std::string::npos
                                   ? words("None")
                                   : Spans{{inBytes(value.knownBits), true}}});
        if (!value.range.empty())
            add("Range", {value.range == "full-set" ? words("Any value") : Spans{{value.range, true}}});
        if (!value.scev.empty())
            add("SCEV", {locals_.resolve(value.scev)});
    }

    void addLoop(const Explanation::Loop &loop) {
        if (loop.header == LocalIndex::None)
            return;
        const auto count = [&](const std::string &text) {
            return text.empty() ? words("not known") : locals_.resolve(text);
        };
        add("Loop",
            {words("At ") + Spans{locals_.lineOf(loop.header)} +
                 words(", depth " + std::to_string(loop.depth)),
             words("Trip count: ") + count(loop.tripCount), words("At most: ") + count(loop.maxTripCount)});
        if (!loop.isInnermost)
            return;
        std::vector<Spans> lines = {words(
            !loop.memoryObstacle.empty() ? "They stop vectorising: " + loop.memoryObstacle
            : loop.runtimeChecks == 0
                ? "They allow vectorising"
                : "They allow vectorising, with run-time checks: " + std::to_string(loop.runtimeChecks))};
        for (const Explanation::Dependence &dependence : loop.dependences)
            lines.push_back(words(dependence.kind + " dependence from ") + link(locals_, dependence.source) +
                            words(" to ") + link(locals_, dependence.destination));
        add("The loop's memory accesses, as they are at this step", std::move(lines));
    }

    Facts facts;

private:
    void add(std::string label, std::vector<Spans> lines) {
        if (!lines.empty())
            facts.push_back({std::move(label), std::move(lines)});
    }

    Spans link(const FunctionLocals &locals, LocalIndex index) {
        const Span line = locals.lineOf(index);
        History::ValueState state = line.target;
        state.text = line.text;
        return linkToInstruction(locals.trace, state, sources_);
    }

    static std::string inBytes(std::string bits) {
        for (auto at = std::ssize(bits) - 8; at > 0; at -= 8)
            bits.insert(at, " ");
        return bits;
    }

    const FunctionLocals &locals_;
    SourceMap &sources_;
};

} // namespace

Span linkToStep(const Trace &trace, const History::ValueState &target) {
    return {"step " + std::to_string(number(target.step)) + " (" + trace[trace[target.step].start.pass] + ')',
            false, target};
}

Spans linkToInstruction(const Trace &trace, const History::ValueState &instruction, SourceMap &sources) {
    const std::string &text = instruction.text;
    Spans spans = {{text.substr(0, std::min({text.find(", align "), text.find(", !"),
                                             text.find(", debug-location"), text.find(" :: ")})),
                    true, instruction}};
    if (const Version *version = trace.versionAt(instruction.global, instruction.step))
        for (const BlockIndex block : version->blocks)
            if (trace[block].id == instruction.block)
                for (const SourceMap::LocatedInstruction &located : sources.locate(*version, block))
                    if (located.instruction == instruction.value)
                        spans.push_back({" (line " + std::to_string(located.locations.front().line) + ')'});
    return spans;
}

Facts factsOf(const Explanation &explanation, const FunctionLocals &locals, LocalIndex other,
              SourceMap &sources) {
    ExplanationWriter writer(locals, sources);
    writer.addCall(explanation.inlining);
    if (explanation.inlining.callee.empty())
        writer.addClobber(explanation.clobber);
    writer.addAlias(explanation.alias, other);
    writer.addValue(explanation);
    writer.addLoop(explanation.loop);
    return std::move(writer.facts);
}

Facts remarkFactsOf(const Trace &trace, const Version &function, std::span<const ValueId> values,
                    bool matchesLines, StepIndex last, SourceMap &sources) {
    constexpr std::size_t mostRemarks = 8;
    const auto isChosen = [&](ValueId id) {
        return id != ValueId::None && std::ranges::count(values, id) > 0;
    };
    std::vector<SourceLocation> places;
    for (const SourceMap::LocatedInstruction &located : sources.locate(function))
        if (isChosen(located.instruction))
            places.push_back(located.locations.front());
    const auto isAt = [&](const SourcePosition &position, bool needsColumn) {
        return std::ranges::any_of(places, [&](const SourceLocation &place) {
            return place.line == position.line && (!needsColumn || place.column == position.column) &&
                   place.file == sources.indexOf({trace[position.path]});
        });
    };
    const auto stepOf = [&](StepIndex step, const Remark &remark) {
        return Spans{linkToStep(
            trace, {function.id, remark.block,
                    remark.instruction == ValueId::None ? remark.block : remark.instruction, step})};
    };

    Facts facts;
    for (const LoopVerdict &verdict : loopVerdictsOf(trace, last)) {
        const Remark &remark = *verdict.remark;
        if (remark.functionId != function.id ||
            (!isChosen(remark.block) && (!matchesLines || !isAt(remark.position, false))))
            continue;
        Fact &fact = facts.emplace_back(
            Fact{verdict.isVectorised ? "The loop was vectorised" : "The loop was not vectorised"});
        for (const std::string &reason : verdict.isVectorised ? std::vector{remark.message} : verdict.reasons)
            fact.lines.push_back(words(reason));
        fact.lines.push_back(words("See the loop at ") + stepOf(verdict.step, remark));
    }
    Fact others{"Remarks"};
    std::vector<std::string> said;
    for (StepIndex step = last; step != StepIndex::Input && said.size() < mostRemarks; step = previous(step))
        for (const Remark &remark : trace.outputOf(step).remarks)
            if (remark.functionId == function.id && trace[remark.pass] != "loop-vectorize" &&
                said.size() < mostRemarks &&
                (remark.instruction != ValueId::None ? isChosen(remark.instruction)
                                                     : isAt(remark.position, true)))
                if (std::string message = messageWithLines(trace, remark);
                    std::ranges::count(said, message) == 0)
                    others.lines.push_back(stepOf(step, remark) +
                                           words(": " + said.emplace_back(std::move(message))));
    if (!said.empty())
        facts.push_back(std::move(others));
    return facts;
}

Facts factsOf(const Trace &trace, ValueId function, const FunctionFate &fate) {
    Facts facts = {{"Inlining of " + trace.nameAt(function, lastStep), {words(summaryOf(fate))}}};
    if (fate.deleted)
        facts.back().lines.push_back(
            words("Last seen at ") +
            Spans{linkToStep(trace, {.global = function, .value = function, .step = *fate.deleted})});
    Fact kept{"Kept in"};
    for (const FunctionFate::Caller &caller : fate.keptIn)
        kept.lines.push_back(
            Spans{{trace.nameAt(caller.call.global, caller.call.step), false, caller.call}} +
            words((caller.calls > 1 ? " (" + std::to_string(caller.calls) + " calls): " : ": ") +
                  caller.reason));
    std::map<std::pair<StepIndex, ValueId>, int> counts;
    for (const FunctionFate::InlinedCall &call : fate.inlinedInto)
        ++counts[{call.step, call.caller}];
    Fact inlined{"Inlined into"};
    for (const auto &[where, count] : counts)
        inlined.lines.push_back(Spans{linkToFunction(trace, where.second, where.first)} +
                                words((count > 1 ? " (" + std::to_string(count) + " calls)" : "") +
                                      " at step " + std::to_string(number(where.first))));
    for (Fact *fact : {&kept, &inlined})
        if (!fact->lines.empty())
            facts.push_back(std::move(*fact));
    return facts;
}

} // namespace irscope
