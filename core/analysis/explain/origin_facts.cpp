#include "analysis/explain/origin_facts.h"

#include "analysis/machine/liveness.h"
#include "analysis/machine/register_history.h"
#include "analysis/machine/variables.h"
#include "base/text.h"

#include <set>

namespace irscope {
namespace {

using RelatedValue = History::RelatedValue;

class OriginWriter {
public:
    OriginWriter(const Trace &trace, ValueId function)
        : trace_(trace), function_(function), sources_(trace), registers_(trace, function),
          variables_(trace) {}

    /// Follows the copies of an instruction back to the function that it was written in.
    void addInlining(History::ValueState state) {
        Fact fact{"Inlined"};
        const ValueId first = state.value;
        for (;;) {
            const History history = variables_.historyOf(state);
            if (state.value == first)
                addSelection(history, first);
            const auto related = history.events.empty() ? std::span<const RelatedValue>()
                                                        : history.events.front().relatedValues;
            const auto copied = std::ranges::find(related, RelatedValue::Kind::CopyOf, &RelatedValue::kind);
            if (copied == related.end())
                break;
            const History::ValueState &copy = history.events.front().state;
            state = copied->state;
            if (state.global != copy.global)
                fact.lines.push_back({{"From "},
                                      {trace_.nameAt(state.global, state.step), false, state},
                                      {" into " + trace_.nameAt(copy.global, copy.step) + " at "},
                                      linkToStep(trace_, copy)});
        }
        add(std::move(fact));
    }

    void addSpill(ValueId instruction) {
        for (const Spill &spill : registers_.spills())
            if (std::ranges::count(spill.instructions, instruction) > 0)
                addValues("Spills or reloads", registers_.irValuesOf(spill), spill.virtualRegister,
                          previous(spill.step));
    }

    void addRegister(ValueId id, StepIndex step) {
        constexpr std::size_t mostBlocks = 12;
        addValues("Holds", registers_.irValuesOf(id, step), id, step);
        const Liveness liveness = livenessOf(listGlobal(trace_, function_, step));
        const auto range = liveness.ranges.find(id);
        if (range == liveness.ranges.end())
            return;
        Fact fact{"Live range"};
        std::set<ValueId> blocks;
        std::size_t length = 0;
        Spans names;
        for (const auto &[begin, end] : range->second) {
            length += end - begin;
            const Liveness::Position &start = liveness.positions[begin];
            if (blocks.insert(start.block).second && blocks.size() <= mostBlocks)
                names.insert(names.end(),
                             {{names.empty() ? "In " : ", "},
                              {start.blockName, true, {function_, start.block, start.block, step}}});
        }
        if (blocks.size() > mostBlocks)
            names.push_back({" and " + std::to_string(blocks.size() - mostBlocks) + " more blocks"});
        fact.lines = {{{"Across " + std::to_string(length) + " of " +
                        std::to_string(liveness.positions.size()) + " instructions"}},
                      names};
        add(std::move(fact));
    }

    void addSpills() {
        constexpr std::size_t mostSpills = 200;
        Fact fact{"Spilled"};
        const std::vector<Spill> spills = registers_.spills();
        for (const Spill &spill : std::span(spills).first(std::min(spills.size(), mostSpills))) {
            const std::vector<History::ValueState> values = registers_.irValuesOf(spill);
            const std::string names = variablesOf(values);
            Spans &line =
                fact.lines.emplace_back(Spans{{names.empty() ? "A temporary, " : names + ", "},
                                              linkToRegister(spill.virtualRegister, previous(spill.step))});
            if (!values.empty()) {
                const auto named = std::ranges::find_if(
                    values, [&](const auto &value) { return !variables_.of(value).empty(); });
                line.push_back({": "});
                std::ranges::move(
                    linkToInstruction(trace_, named == values.end() ? values.front() : *named, sources_),
                    std::back_inserter(line));
            }
        }
        if (spills.size() > mostSpills)
            fact.lines.push_back({{"And " + std::to_string(spills.size() - mostSpills) + " more"}});
        add(std::move(fact));
    }

    Facts facts;

private:
    void add(Fact fact) {
        if (!fact.lines.empty())
            facts.push_back(std::move(fact));
    }

    void addSelection(const History &history, ValueId instruction) {
        for (const History::Event &event : history.events)
            if (event.state.value == instruction && event.kind == History::Event::Kind::Created &&
                &event != history.events.data())
                add({"Selected for", {linkToInstruction(trace_, event.relatedValues.at(0).state, sources_)}});
    }

    [[nodiscard]] Span linkToRegister(ValueId id, StepIndex step) const {
        return {nameOfRegister(id), true, {.global = function_, .value = id, .step = step}};
    }

    std::string variablesOf(const std::vector<History::ValueState> &values) {
        std::vector<std::string> names;
        for (const History::ValueState &value : values)
            if (std::string name = variables_.of(value);
                !name.empty() && std::ranges::count(names, name) == 0)
                names.push_back(std::move(name));
        return names.empty() ? ""
                             : (names.size() == 1 ? "The variable " : "The variables ") + join(names, ", ");
    }

    void addValues(const char *label, const std::vector<History::ValueState> &values, ValueId id,
                   StepIndex step) {
        const std::string names = variablesOf(values);
        Fact fact{label,
                  {{{names.empty() ? "A temporary, in " : names + ", in "}, linkToRegister(id, step)}}};
        for (const History::ValueState &value : values)
            fact.lines.push_back(linkToInstruction(trace_, value, sources_));
        add(std::move(fact));
    }

    const Trace &trace_;
    ValueId function_;
    SourceMap sources_;
    RegisterHistory registers_;
    SourceVariables variables_;
};

} // namespace

Facts originFactsOf(const Trace &trace, ValueId function, ValueId value, StepIndex step) {
    OriginWriter writer(trace, function);
    if (isRegister(value)) {
        writer.addRegister(value, step);
    } else {
        writer.addSpill(value);
        writer.addInlining({.global = function, .value = value, .step = step});
    }
    return std::move(writer.facts);
}

Facts spillFactsOf(const Trace &trace, ValueId function) {
    OriginWriter writer(trace, function);
    writer.addSpills();
    return std::move(writer.facts);
}

} // namespace irscope
