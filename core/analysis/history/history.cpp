#include "analysis/history/history.h"

#include "analysis/machine/register_history.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace irscope {
namespace {

using Event = History::Event;
using RelatedValue = History::RelatedValue;
using ValueState = History::ValueState;

/// The limit on replaced values listed for one new value, which can replace thousands.
constexpr std::size_t maxReplacedValues = 5;

bool uses(const Trace &trace, const Instruction &user, ValueId value) {
    return std::ranges::count(user.operands, number(value)) > 0 &&
           std::ranges::any_of(trace[user.lineTemplate].placeholders, [&](const Placeholder &placeholder) {
               return placeholder.kind == Placeholder::Kind::Local &&
                      user.operands.at(placeholder.operand) == number(value);
           });
}

class HistoryBuilder {
public:
    explicit HistoryBuilder(const BlameIndex &blameIndex)
        : blameIndex_(blameIndex), trace_(blameIndex.trace()), global_(blameIndex.global()),
          printer_(trace_) {}

    History build(ValueId value, StepIndex near) {
        const std::vector<BlameIndex::Entry> entries = blameIndex_.entriesOf(value, near);
        auto entry = entries.begin();
        ValueId id = ValueId::None; // The value's id before the step.
        for (const Trace::Change &change : trace_.history(global_)) {
            if (change.step > blameIndex_.lastStep())
                break;
            const auto end = std::ranges::find_if(
                entry, entries.end(), [&](const BlameIndex::Entry &one) { return one.step != change.step; });
            const ValueId now = entry == end ? id : end[-1].value;
            const bool isDeleted = entry != end && end[-1].kind == BlameIndex::Entry::Kind::Deleted;
            if (id != ValueId::None && now == id)
                addReplacement(id, change.step, isDeleted);
            for (; entry != end; ++entry)
                add(*entry);
            if (isDeleted)
                break;
            id = now;
        }
        return std::move(history_);
    }

private:
    std::optional<InstructionPrinter::Found> find(ValueId global, ValueId value, StepIndex step) {
        const Version *version = trace_.versionAt(global, step);
        if (!version)
            return std::nullopt;
        printer_.setVersion(*version, step);
        return printer_.find(value);
    }

    std::optional<ValueState> stateOf(ValueId global, ValueId value, StepIndex step) {
        std::optional<InstructionPrinter::Found> found = find(global, value, step);
        if (!found)
            return std::nullopt;
        return ValueState{global, found->block, value, step, std::move(found->text)};
    }

    Event &addEvent(Event::Kind kind, StepIndex step, ValueId value) {
        const bool isPast = kind == Event::Kind::Replaced || kind == Event::Kind::Deleted;
        Event &event = history_.events.emplace_back(Event{kind, step});
        event.state = stateOf(global_, value, isPast ? previous(step) : step).value_or(ValueState());
        if (event.state.block != value)
            event.to = printer_.nameOf(event.state.block);
        return event;
    }

    void add(const BlameIndex::Entry &entry) {
        using enum BlameIndex::Entry::Kind;
        if (entry.kind == Created) {
            addOrigins(addEvent(Event::Kind::Created, entry.step, entry.value));
        } else if (entry.kind == Changed) {
            addEvent(Event::Kind::Changed, entry.step, entry.value);
        } else if (entry.kind == Moved || entry.kind == Regrouped) {
            const std::string from = printer_.nameOf(
                stateOf(global_, entry.value, previous(entry.step)).value_or(ValueState()).block);
            addEvent(entry.kind == Moved ? Event::Kind::Moved : Event::Kind::Regrouped, entry.step,
                     entry.value)
                .from = from;
        } else if (entry.kind == Deleted) {
            Event &event = addEvent(Event::Kind::Deleted, entry.step, entry.value);
            if (std::optional<ValueState> there = inAnotherFunction(entry.value, entry.step, entry.step))
                event.relatedValues.push_back({RelatedValue::Kind::WentTo, std::move(*there)});
        }
    }

    /// Finds the value in another function that the step changed, as happens with outlining.
    std::optional<ValueState> inAnotherFunction(ValueId value, StepIndex step, StepIndex at) {
        for (const ValueId other : trace_[step].changed)
            if (other != global_ && trace_.isFunctionAround(other, step))
                if (std::optional<ValueState> state = stateOf(other, value, at))
                    return state;
        return std::nullopt;
    }

    void addOrigins(Event &event) {
        if (event.step == StepIndex::Input)
            return;
        const ValueId value = event.state.value;
        const StepIndex before = previous(event.step);
        const auto relate = [&](RelatedValue::Kind kind, std::optional<ValueState> state) {
            if (state)
                event.relatedValues.push_back({kind, std::move(*state)});
        };
        relate(RelatedValue::Kind::CameFrom, inAnotherFunction(value, event.step, before));
        if (event.relatedValues.empty())
            if (const auto original = blameIndex_.cloneSourceOf(value, event.step))
                relate(RelatedValue::Kind::CopyOf, stateOf(original->function, original->value, before));
        std::vector<ValueId> named;
        for (const Replacement &replacement : trace_.outputOf(event.step).replacements)
            if (replacement.by == value && named.size() < maxReplacedValues &&
                std::ranges::count(named, replacement.old) == 0 && blameIndex_.blame(replacement.old, before))
                relate(RelatedValue::Kind::InPlaceOf,
                       stateOf(global_, named.emplace_back(replacement.old), before));
    }

    void addReplacement(ValueId value, StepIndex step, bool isDeleted) {
        const auto stateOfReplacement = [&](ValueId id) {
            return stateOf(trace_.history(id).empty() ? global_ : id, id, step);
        };
        std::optional<ValueState> by;
        for (const Replacement &replacement : trace_.outputOf(step).replacements)
            if (replacement.old == value && !by)
                by = replacement.by == ValueId::None
                         ? ValueState{.step = step, .text = trace_[replacement.constant]}
                         : stateOfReplacement(replacement.by);
        if (!by && isDeleted)
            if (const ValueId successor = inferReplacement(value, step); successor != ValueId::None)
                by = stateOfReplacement(successor);
        if (by)
            addEvent(Event::Kind::Replaced, step, value)
                .relatedValues.push_back({RelatedValue::Kind::ReplacedBy, std::move(*by)});
    }

    /// Returns the value that all surviving users now use instead of `value`, or None if they disagree.
    ValueId inferReplacement(ValueId value, StepIndex step) {
        const Version *before = trace_.versionAt(global_, previous(step));
        const Version *after = trace_.versionAt(global_, step);
        if (!before || !after)
            return ValueId::None;
        std::unordered_map<ValueId, const Instruction *> users;
        for (const BlockIndex block : before->blocks) {
            if (trace_[block].id == value) // A branch that goes elsewhere has not replaced its target.
                return ValueId::None;
            for (const InstructionIndex index : trace_[block].instructions)
                if (const Instruction &user = trace_[index];
                    uses(trace_, user, value) && trace_[user.lineTemplate].kind == LineKind::Instruction)
                    users.emplace(user.id, &user);
        }
        printer_.setVersion(*after, step);
        ValueId successor = ValueId::None;
        for (const BlockIndex block : after->blocks)
            for (const InstructionIndex index : trace_[block].instructions)
                if (const auto user = users.find(trace_[index].id);
                    user != users.end() && !agrees(*user->second, trace_[index], value, successor))
                    return ValueId::None;
        return successor;
    }

    /// Returns true if the user now has `successor` for `value`, and otherwise only deleted operands differ.
    bool agrees(const Instruction &was, const Instruction &is, ValueId value, ValueId &successor) const {
        const LineTemplate &old = trace_[was.lineTemplate];
        const LineTemplate &now = trace_[is.lineTemplate];
        if (old.text != now.text || old.placeholders.size() != now.placeholders.size())
            return false;
        for (std::size_t i = 0; i < old.placeholders.size(); ++i) {
            if (old.placeholders[i].kind != Placeholder::Kind::Local)
                continue;
            if (now.placeholders[i].kind != Placeholder::Kind::Local &&
                now.placeholders[i].kind != Placeholder::Kind::Global)
                return false;
            const ValueId had{was.operands.at(old.placeholders[i].operand)};
            const ValueId has{is.operands.at(now.placeholders[i].operand)};
            if (had == value && successor == ValueId::None)
                successor = has;
            if (had == value ? has != successor : had != has && printer_.isLocal(had))
                return false;
        }
        return true;
    }

    const BlameIndex &blameIndex_;
    const Trace &trace_;
    ValueId global_;
    InstructionPrinter printer_;
    History history_;
};

} // namespace

History historyOf(const BlameIndex &blameIndex, ValueId value, StepIndex near) {
    const Trace &trace = blameIndex.trace();
    if (isRegister(value))
        return RegisterHistory(trace, blameIndex.global()).historyOf(value);
    History history = HistoryBuilder(blameIndex).build(value, near);
    std::vector<Event> &events = history.events;
    const auto acrossSelection = [&](const Event &event) {
        const Version *before = trace.versionAt(blameIndex.global(), previous(event.step));
        const Version *after = trace.versionAt(blameIndex.global(), event.step);
        const bool selects =
            before && after && before->language == Language::Llvm && after->language == Language::Machine;
        return selects && !event.relatedValues.empty()
                   ? HistoryBuilder(blameIndex)
                         .build(event.relatedValues.front().state.value, event.step)
                         .events
                   : std::vector<Event>();
    };
    if (events.empty())
        return history;
    const StepIndex first = events.front().step;
    if (std::vector<Event> earlier = acrossSelection(events.front()); !earlier.empty())
        events.insert(events.begin(), earlier.begin(), std::ranges::find(earlier, first, &Event::step));
    else if (std::vector<Event> later = events.size() > 2 ? acrossSelection(events.end()[-2]) : earlier;
             !later.empty())
        events.insert(events.erase(events.end() - 2, events.end()), later.begin(), later.end());
    return history;
}

const char *nameOf(History::Event::Kind kind) {
    return std::array{"created", "changed", "moved", "regrouped", "replaced", "deleted", "split", "spilled"}
        .at(number(kind));
}

const char *nameOf(History::RelatedValue::Kind kind) {
    return std::array{"copy_of", "in_place_of", "came_from",  "replaced_by",
                      "went_to", "split_from",  "split_into", "spill_code"}
        .at(number(kind));
}

std::string summaryOf(const History::Event &event) {
    switch (event.kind) {
    case Event::Kind::Created:
        if (event.step == StepIndex::Input)
            return event.to.empty() ? "there from the start" : "starts in block " + event.to;
        return event.to.empty() ? "created" : "created in block " + event.to;
    case Event::Kind::Moved:
        return "moved from block " + event.from + " to " + event.to;
    case Event::Kind::Regrouped:
        return "regrouped from block " + event.from + " into " + event.to;
    case Event::Kind::Deleted:
        return event.relatedValues.empty() ? "deleted" : "taken out";
    default:
        return nameOf(event.kind);
    }
}

std::string captionOf(const Trace &trace, const History::Event &event, const History::RelatedValue &related,
                      bool demangles) {
    const ValueState &state = related.state;
    const Version *version = trace.versionNear(state.global, state.step);
    const std::string function = demangles && version && version->demangled != TextId::Empty
                                     ? trace[version->demangled]
                                     : trace.nameAt(state.global, state.step);
    switch (related.kind) {
    case RelatedValue::Kind::CopyOf:
        return state.global == event.state.global ? "as a copy of" : "as a copy, from " + function + ", of";
    case RelatedValue::Kind::InPlaceOf:
        return "in place of";
    case RelatedValue::Kind::CameFrom:
        return "out of " + function + ", where it was";
    case RelatedValue::Kind::WentTo:
        return "into " + function + ", where it is";
    case RelatedValue::Kind::SplitFrom:
        return "as a part of";
    case RelatedValue::Kind::SplitInto:
        return "into";
    case RelatedValue::Kind::SpillCode:
    case RelatedValue::Kind::ReplacedBy:
        break;
    }
    return "by";
}

} // namespace irscope
