#include "analysis/history/history.h"

#include "analysis/history/clone_source.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace irscope {
namespace {

using Event = History::Event;
using Relative = History::RelatedValue;
using Spot = History::ValueState;

/// One new value can take the place of thousands.
constexpr std::size_t mostPredecessors = 5;

bool uses(const Trace &trace, const Instruction &user, ValueId value) {
    return std::ranges::count(user.operands, number(value)) > 0 &&
           std::ranges::any_of(trace[user.lineTemplate].placeholders, [&](const Placeholder &hole) {
               return hole.kind == Placeholder::Kind::Local &&
                      user.operands.at(hole.operand) == number(value);
           });
}

class HistoryBuilder {
public:
    explicit HistoryBuilder(const BlameIndex &blameIndex)
        : blameIndex_(blameIndex), trace_(blameIndex.trace()), part_(blameIndex.global()), printer_(trace_) {}

    History tell(ValueId value, StepIndex near) {
        const std::vector<BlameIndex::Entry> life = blameIndex_.entriesOf(value, near);
        auto entry = life.begin();
        ValueId id = ValueId::None; // The one that it bore before the step.
        for (const Trace::Change &change : trace_.history(part_)) {
            if (change.step > blameIndex_.lastStep())
                break;
            const auto end = std::ranges::find_if(
                entry, life.end(), [&](const BlameIndex::Entry &one) { return one.step != change.step; });
            const ValueId now = entry == end ? id : end[-1].value;
            const bool dies = entry != end && end[-1].kind == BlameIndex::Entry::Kind::Deleted;
            if (id != ValueId::None && now == id)
                addReplacement(id, change.step, dies);
            for (; entry != end; ++entry)
                add(*entry);
            if (dies)
                break;
            id = now;
        }
        return std::move(history_);
    }

private:
    std::optional<InstructionPrinter::Found> find(ValueId part, ValueId value, StepIndex step) {
        const Version *version = trace_.versionAt(part, step);
        if (!version)
            return std::nullopt;
        printer_.setVersion(*version, step);
        return printer_.find(value);
    }

    std::optional<Spot> spotOf(ValueId part, ValueId value, StepIndex step) {
        std::optional<InstructionPrinter::Found> found = find(part, value, step);
        if (!found)
            return std::nullopt;
        return Spot{part, found->block, value, step, std::move(found->text)};
    }

    Event &addEvent(Event::Kind kind, StepIndex step, ValueId value) {
        const bool isPast = kind == Event::Kind::Replaced || kind == Event::Kind::Deleted;
        Event &event = history_.events.emplace_back(Event{kind, step});
        event.state = spotOf(part_, value, isPast ? previous(step) : step).value_or(Spot());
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
            const std::string from =
                printer_.nameOf(spotOf(part_, entry.value, previous(entry.step)).value_or(Spot()).block);
            addEvent(entry.kind == Moved ? Event::Kind::Moved : Event::Kind::Regrouped, entry.step,
                     entry.value)
                .from = from;
        } else if (entry.kind == Deleted) {
            Event &event = addEvent(Event::Kind::Deleted, entry.step, entry.value);
            if (std::optional<Spot> there = inAnotherFunction(entry.value, entry.step, entry.step))
                event.relatedValues.push_back({Relative::Kind::WentTo, std::move(*there)});
        }
    }

    /// Outlining takes instructions from one function to another.
    std::optional<Spot> inAnotherFunction(ValueId value, StepIndex step, StepIndex at) {
        for (const ValueId other : trace_[step].changed)
            if (other != part_ && trace_.isFunctionAround(other, step))
                if (std::optional<Spot> state = spotOf(other, value, at))
                    return state;
        return std::nullopt;
    }

    void addOrigins(Event &event) {
        if (event.step == StepIndex::Input)
            return;
        const ValueId value = event.state.value;
        const StepIndex before = previous(event.step);
        const auto relate = [&](Relative::Kind kind, std::optional<Spot> state) {
            if (state)
                event.relatedValues.push_back({kind, std::move(*state)});
        };
        const std::optional<InstructionPrinter::Found> own = find(part_, value, event.step);
        relate(Relative::Kind::CameFrom, inAnotherFunction(value, event.step, before));
        if (own && own->instruction && event.relatedValues.empty())
            if (const auto original = cloneSourceOf(trace_, part_, event.step, *own->instruction))
                relate(Relative::Kind::CopyOf, spotOf(original->function, original->value, before));
        std::vector<ValueId> named;
        for (const Replacement &replacement : trace_.outputOf(event.step).replacements)
            if (replacement.by == value && named.size() < mostPredecessors &&
                std::ranges::count(named, replacement.old) == 0 && blameIndex_.blame(replacement.old, before))
                relate(Relative::Kind::InPlaceOf, spotOf(part_, named.emplace_back(replacement.old), before));
    }

    void addReplacement(ValueId value, StepIndex step, bool dies) {
        const auto heir = [&](ValueId id) {
            return spotOf(trace_.history(id).empty() ? part_ : id, id, step);
        };
        std::optional<Spot> by;
        for (const Replacement &replacement : trace_.outputOf(step).replacements)
            if (replacement.old == value && !by)
                by = replacement.by == ValueId::None
                         ? Spot{.step = step, .text = trace_[replacement.constant]}
                         : heir(replacement.by);
        if (!by && dies)
            if (const ValueId successor = readInPlaceOf(value, step); successor != ValueId::None)
                by = heir(successor);
        if (by)
            addEvent(Event::Kind::Replaced, step, value)
                .relatedValues.push_back({Relative::Kind::ReplacedBy, std::move(*by)});
    }

    /// What all the users that outlive a value have where they had it; None if they do not agree.
    ValueId readInPlaceOf(ValueId value, StepIndex step) {
        const Version *before = trace_.versionAt(part_, previous(step));
        const Version *after = trace_.versionAt(part_, step);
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

    /// Whether a user is as it was, but for operands that are gone, and has `successor` in the value's place.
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
    ValueId part_;
    InstructionPrinter printer_;
    History history_;
};

} // namespace

History historyOf(const BlameIndex &blameIndex, ValueId value, StepIndex near) {
    return HistoryBuilder(blameIndex).tell(value, near);
}

const char *nameOf(History::Event::Kind kind) {
    return std::array{"created", "changed", "moved", "regrouped", "replaced", "deleted"}.at(number(kind));
}

const char *nameOf(History::RelatedValue::Kind kind) {
    return std::array{"copy_of", "in_place_of", "came_from", "replaced_by", "went_to"}.at(number(kind));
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

std::string captionOf(const Trace &trace, const History::Event &event,
                      const History::RelatedValue &relative) {
    const Spot &state = relative.state;
    const Version *version = trace.versionNear(state.global, state.step);
    const std::string function = version && version->demangled != TextId::Empty
                                     ? trace[version->demangled]
                                     : trace.nameAt(state.global, state.step);
    switch (relative.kind) {
    case Relative::Kind::CopyOf:
        return state.global == event.state.global ? "as a copy of" : "as a copy, from " + function + ", of";
    case Relative::Kind::InPlaceOf:
        return "in place of";
    case Relative::Kind::CameFrom:
        return "out of " + function + ", where it was";
    case Relative::Kind::WentTo:
        return "into " + function + ", where it is";
    case Relative::Kind::ReplacedBy:
        break;
    }
    return "by";
}

} // namespace irscope
