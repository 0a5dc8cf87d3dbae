#include "diff/history.h"

#include "diff/copies.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace irscope {
namespace {

using Event = History::Event;
using Relative = History::Relative;
using Spot = History::Spot;

/// One new value can take the place of thousands.
constexpr std::size_t mostPredecessors = 5;

bool uses(const Trace &trace, const Instruction &user, ValueId value) {
    return std::ranges::count(user.operands, number(value)) > 0 &&
           std::ranges::any_of(trace[user.shape].holes, [&](const Hole &hole) {
               return hole.kind == Hole::Kind::Local && user.operands.at(hole.operand) == number(value);
           });
}

class Historian {
public:
    explicit Historian(const Ledger &ledger)
        : ledger_(ledger), trace_(ledger.trace()), part_(ledger.part()), speller_(trace_) {}

    History tell(ValueId value, StepIndex near) {
        const std::vector<Ledger::Entry> life = ledger_.lifeOf(value, near);
        auto entry = life.begin();
        ValueId id = ValueId::None; // The one that it bore before the step.
        for (const Trace::Change &change : trace_.history(part_)) {
            if (change.step > ledger_.reached())
                break;
            const auto end = std::ranges::find_if(
                entry, life.end(), [&](const Ledger::Entry &one) { return one.step != change.step; });
            const ValueId now = entry == end ? id : end[-1].value;
            const bool dies = entry != end && end[-1].kind == Ledger::Entry::Kind::Deleted;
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
    std::optional<Speller::Found> find(ValueId part, ValueId value, StepIndex step) {
        const Version *version = trace_.versionAt(part, step);
        if (!version)
            return std::nullopt;
        speller_.read(*version, step);
        return speller_.find(value);
    }

    std::optional<Spot> spotOf(ValueId part, ValueId value, StepIndex step) {
        std::optional<Speller::Found> found = find(part, value, step);
        if (!found)
            return std::nullopt;
        return Spot{part, found->block, value, step, std::move(found->text)};
    }

    Event &addEvent(Event::Kind kind, StepIndex step, ValueId value) {
        const bool isPast = kind == Event::Kind::Replaced || kind == Event::Kind::Deleted;
        Event &event = history_.events.emplace_back(Event{kind, step});
        event.spot = spotOf(part_, value, isPast ? previous(step) : step).value_or(Spot());
        if (event.spot.block != value)
            event.to = speller_.nameOf(event.spot.block);
        return event;
    }

    void add(const Ledger::Entry &entry) {
        using enum Ledger::Entry::Kind;
        if (entry.kind == Created) {
            addOrigins(addEvent(Event::Kind::Created, entry.step, entry.value));
        } else if (entry.kind == Changed) {
            addEvent(Event::Kind::Changed, entry.step, entry.value);
        } else if (entry.kind == Moved || entry.kind == Regrouped) {
            const std::string from =
                speller_.nameOf(spotOf(part_, entry.value, previous(entry.step)).value_or(Spot()).block);
            addEvent(entry.kind == Moved ? Event::Kind::Moved : Event::Kind::Regrouped, entry.step,
                     entry.value)
                .from = from;
        } else if (entry.kind == Deleted) {
            Event &event = addEvent(Event::Kind::Deleted, entry.step, entry.value);
            if (std::optional<Spot> there = inAnotherFunction(entry.value, entry.step, entry.step))
                event.relatives.push_back({Relative::Kind::WentTo, std::move(*there)});
        }
    }

    /// Outlining takes instructions from one function to another.
    std::optional<Spot> inAnotherFunction(ValueId value, StepIndex step, StepIndex at) {
        for (const ValueId other : trace_[step].changed)
            if (other != part_ && trace_.isFunctionAround(other, step))
                if (std::optional<Spot> spot = spotOf(other, value, at))
                    return spot;
        return std::nullopt;
    }

    void addOrigins(Event &event) {
        if (event.step == StepIndex::Input)
            return;
        const ValueId value = event.spot.value;
        const StepIndex before = previous(event.step);
        const auto relate = [&](Relative::Kind kind, std::optional<Spot> spot) {
            if (spot)
                event.relatives.push_back({kind, std::move(*spot)});
        };
        const std::optional<Speller::Found> own = find(part_, value, event.step);
        relate(Relative::Kind::CameFrom, inAnotherFunction(value, event.step, before));
        if (own && own->instruction && event.relatives.empty())
            if (const auto original = originalOf(trace_, part_, event.step, *own->instruction))
                relate(Relative::Kind::CopyOf, spotOf(original->function, original->value, before));
        std::vector<ValueId> named;
        for (const Replacement &replacement : trace_.notes(event.step).replacements)
            if (replacement.by == value && named.size() < mostPredecessors &&
                std::ranges::count(named, replacement.old) == 0 && ledger_.blame(replacement.old, before))
                relate(Relative::Kind::InPlaceOf, spotOf(part_, named.emplace_back(replacement.old), before));
    }

    void addReplacement(ValueId value, StepIndex step, bool dies) {
        const auto heir = [&](ValueId id) {
            return spotOf(trace_.history(id).empty() ? part_ : id, id, step);
        };
        std::optional<Spot> by;
        for (const Replacement &replacement : trace_.notes(step).replacements)
            if (replacement.old == value && !by)
                by = replacement.by == ValueId::None
                         ? Spot{.step = step, .text = trace_[replacement.constant]}
                         : heir(replacement.by);
        if (!by && dies)
            if (const ValueId successor = readInPlaceOf(value, step); successor != ValueId::None)
                by = heir(successor);
        if (by)
            addEvent(Event::Kind::Replaced, step, value)
                .relatives.push_back({Relative::Kind::ReplacedBy, std::move(*by)});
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
                    uses(trace_, user, value) && trace_[user.shape].kind == LineKind::Instruction)
                    users.emplace(user.id, &user);
        }
        speller_.read(*after, step);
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
        const Shape &old = trace_[was.shape];
        const Shape &now = trace_[is.shape];
        if (old.text != now.text || old.holes.size() != now.holes.size())
            return false;
        for (std::size_t i = 0; i < old.holes.size(); ++i) {
            if (old.holes[i].kind != Hole::Kind::Local)
                continue;
            if (now.holes[i].kind != Hole::Kind::Local && now.holes[i].kind != Hole::Kind::Global)
                return false;
            const ValueId had{was.operands.at(old.holes[i].operand)};
            const ValueId has{is.operands.at(now.holes[i].operand)};
            if (had == value && successor == ValueId::None)
                successor = has;
            if (had == value ? has != successor : had != has && speller_.isLocal(had))
                return false;
        }
        return true;
    }

    const Ledger &ledger_;
    const Trace &trace_;
    ValueId part_;
    Speller speller_;
    History history_;
};

} // namespace

History historyOf(const Ledger &ledger, ValueId value, StepIndex near) {
    return Historian(ledger).tell(value, near);
}

const char *nameOf(History::Event::Kind kind) {
    return std::array{"created", "changed", "moved", "regrouped", "replaced", "deleted"}.at(number(kind));
}

const char *nameOf(History::Relative::Kind kind) {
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
        return event.relatives.empty() ? "deleted" : "taken out";
    default:
        return nameOf(event.kind);
    }
}

std::string captionOf(const Trace &trace, const History::Event &event, const History::Relative &relative) {
    const Spot &spot = relative.spot;
    const Version *version = trace.versionNear(spot.part, spot.step);
    const std::string function = version && version->demangled != TextId::Empty
                                     ? trace[version->demangled]
                                     : trace.nameAt(spot.part, spot.step);
    switch (relative.kind) {
    case Relative::Kind::CopyOf:
        return spot.part == event.spot.part ? "as a copy of" : "as a copy, from " + function + ", of";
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
