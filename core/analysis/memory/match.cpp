#include "analysis/memory/chart.h"
#include "base/hash.h"
#include "model/trace.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace irscope {
namespace {

using Source = Allocation::Source;
using Allocations = std::vector<Allocation>;

/// Pairs two lists of allocations in rounds. Each round pairs the unmatched ones with equal keys, in order.
class Pairing {
public:
    Pairing(const Allocations &old, const Allocations &now)
        : origins(now.size(), -1), paired(old.size()), old_(old), now_(now) {}

    /// Runs one round. A key of 0 never matches.
    void by(const auto &oldKey, const auto &newKey) {
        if (!hasUnmatched())
            return;
        std::unordered_map<std::uint64_t, std::vector<int>> waiting;
        for (int i = static_cast<int>(old_.size()) - 1; i >= 0; --i)
            if (const std::uint64_t key = paired[i] ? 0 : oldKey(old_[i]))
                waiting[key].push_back(i);
        for (std::size_t j = 0; j < now_.size(); ++j) {
            const auto found = waiting.find(origins[j] < 0 ? newKey(now_[j]) : 0);
            if (found == waiting.end() || found->second.empty())
                continue;
            origins[j] = found->second.back();
            found->second.pop_back();
            paired[origins[j]] = true;
            ++pairs_;
        }
    }
    void by(const auto &key) { by(key, key); }

    [[nodiscard]] bool hasUnmatched() const { return pairs_ < std::min(old_.size(), now_.size()); }

    std::vector<int> origins; ///< For each new allocation, the index of its old match, or -1.
    std::vector<bool> paired; ///< For each old allocation, true if it is matched.

private:
    const Allocations &old_;
    const Allocations &now_;
    std::size_t pairs_ = 0;
};

bool isAlloca(const Allocation &allocation) {
    return allocation.source == Source::Alloca || allocation.source == Source::DynamicAlloca;
}

void pairByName(Pairing &pairing, const Trace &oldTrace, const Trace &newTrace) {
    for (const bool withSize : {true, false}) {
        const auto keyIn = [withSize](const Trace &trace) {
            return [&trace, withSize](const Allocation &one) -> std::uint64_t {
                if (one.name == TextId::Empty)
                    return 0;
                return Hash().add(trace[one.name]).add(withSize ? one.bytes : 0).value();
            };
        };
        pairing.by(keyIn(oldTrace), keyIn(newTrace));
    }
}

/// Pairs a call with its raised form by size alone, because raise-allocations may rename the buffer.
void pairRaised(Pairing &pairing) {
    const auto keyOf = [](bool wanted, const Allocation &one) -> std::uint64_t {
        return wanted ? Hash().add(one.bytes).value() : 0;
    };
    const auto isCall = [&](const Allocation &one) { return keyOf(one.source == Source::Call, one); };
    const auto isRaised = [&](const Allocation &one) { return keyOf(one.source >= Source::Marker, one); };
    pairing.by(isCall, isRaised);
    pairing.by(isRaised, isCall);
}

Pairing pairAcrossStep(const Trace &trace, StepIndex step, const Allocations &old, const Allocations &now) {
    Pairing pairing(old, now);
    const auto idOf = [](const Allocation &one) -> std::uint64_t { return number(one.id); };
    const auto storageOf = [](const Allocation &one) -> std::uint64_t { return number(one.storage); };
    pairing.by(idOf);
    std::unordered_map<ValueId, ValueId> replacedBy;
    if (pairing.hasUnmatched())
        for (const Replacement &replacement : trace.outputOf(step).replacements)
            replacedBy[replacement.old] = replacement.by;
    const auto replacementOf = [&](const Allocation &one) -> std::uint64_t {
        const auto found = replacedBy.find(one.id);
        return found == replacedBy.end() ? 0 : number(found->second);
    };
    // Try names before replacements that are stack slots, since several buffers may share one slot.
    pairing.by(replacementOf, idOf);
    pairByName(pairing, trace, trace);
    pairing.by(replacementOf, storageOf);
    pairing.by(storageOf);
    pairRaised(pairing);
    return pairing;
}

Pairing pairAcrossTraces(const Trace &oldTrace, const Allocations &old, const Trace &newTrace,
                         const Allocations &now) {
    Pairing pairing(old, now);
    pairByName(pairing, oldTrace, newTrace);
    const auto kindOf = [](const Allocation &one) {
        return Hash().add(number(one.source)).add(one.bytes).value();
    };
    const auto ifUnnamed = [&](const Allocation &one) { return one.name == TextId::Empty ? kindOf(one) : 0; };
    pairing.by(ifUnnamed, kindOf);
    pairing.by(kindOf, ifUnnamed);
    pairRaised(pairing);
    return pairing;
}

/// Tracks a function's buffers through the steps that change them.
class BufferTracker {
public:
    explicit BufferTracker(const FunctionAt &start)
        : trace_(start.trace), current_(memoryFactsIn(trace_, trace_.versionAt(start.function, start.step))) {
        for (int i = 0; i < std::ssize(current_.allocations); ++i)
            living_.push_back({.before = i});
    }

    [[nodiscard]] const Allocations &current() const { return current_.allocations; }

    /// Moves on to the state `next`. `step` is Input if the step that caused the change is unknown.
    void advance(MemoryFacts next, const Pairing &pairing, StepIndex step) {
        const Allocations &now = next.allocations;
        std::vector<BufferMatch> living;
        for (std::size_t j = 0; j < now.size(); ++j) {
            const int i = pairing.origins[j];
            living.push_back(i < 0 ? BufferMatch{.changeKind = BufferChangeKind::Added, .step = step}
                                   : std::move(living_[i]));
            if (i >= 0 && living.back().before >= 0 &&
                (current()[i].placement != now[j].placement || current()[i].bytes != now[j].bytes))
                living.back().step = step;
        }
        const std::string &pass = trace_[step == StepIndex::Input ? TextId::Empty : trace_[step].start.pass];
        const bool promotes = pass.starts_with("sroa") || pass.starts_with("mem2reg");
        const Pieces pieces = promotes ? piecesAmong(now, pairing) : Pieces();
        for (std::size_t i = 0; i < current().size(); ++i) {
            if (pairing.paired[i])
                continue;
            const Allocation &old = current()[i];
            BufferMatch match{
                .before = living_[i].before, .changeKind = BufferChangeKind::Removed, .step = step};
            if (promotes && (isAlloca(old) || old.storage != ValueId::None))
                match.changeKind = BufferChangeKind::Promoted;
            if (const auto own = pieces.find(trace_[old.name]);
                match.changeKind == BufferChangeKind::Promoted && old.name != TextId::Empty &&
                own != pieces.end()) {
                match.changeKind = BufferChangeKind::Split;
                for (const std::size_t j : own->second) {
                    match.relatedNames.push_back(trace_[now[j].name]);
                    living[j].relatedNames = {trace_[old.name]};
                }
            }
            if (match.before >= 0)
                removed_.push_back(std::move(match));
        }
        living_ = std::move(living);
        current_ = std::move(next);
    }

    [[nodiscard]] std::vector<BufferMatch> finish() {
        for (int j = 0; j < std::ssize(living_); ++j)
            living_[j].after = j;
        std::ranges::sort(removed_, {}, &BufferMatch::before);
        living_.insert(living_.end(), removed_.begin(), removed_.end());
        return std::move(living_);
    }

private:
    using Pieces = std::unordered_map<std::string_view, std::vector<std::size_t>>;

    /// Groups the new allocas by the alloca that sroa split, whose name comes before ".sroa.".
    [[nodiscard]] Pieces piecesAmong(const Allocations &now, const Pairing &pairing) const {
        Pieces pieces;
        for (std::size_t j = 0; j < now.size(); ++j) {
            const std::string_view name = trace_[pairing.origins[j] < 0 ? now[j].name : TextId::Empty];
            for (std::size_t cut = name.find(".sroa."); cut != std::string_view::npos;
                 cut = name.find(".sroa.", cut + 1))
                pieces[name.substr(0, cut)].push_back(j);
        }
        return pieces;
    }

    const Trace &trace_;
    MemoryFacts current_;
    std::vector<BufferMatch> living_; ///< Parallel to `current_`.
    std::vector<BufferMatch> removed_;
};

} // namespace

std::vector<BufferMatch> matchBuffers(const FunctionAt &before, const FunctionAt &after) {
    const Trace &trace = after.trace;
    BufferTracker tracker(before);
    if (&before.trace != &trace || before.function != after.function || before.step > after.step) {
        MemoryFacts facts = memoryFactsIn(trace, trace.versionAt(after.function, after.step));
        const Pairing pairing =
            &before.trace == &trace
                ? pairAcrossStep(trace, StepIndex::Input, tracker.current(), facts.allocations)
                : pairAcrossTraces(before.trace, tracker.current(), trace, facts.allocations);
        tracker.advance(std::move(facts), pairing, StepIndex::Input);
        return tracker.finish();
    }
    const auto factsOf = [](const Version *version) { return version ? version->memory : TextId::Empty; };
    TextId known = factsOf(trace.versionAt(before.function, before.step));
    for (const Trace::Change &change : trace.history(after.function)) {
        if (change.step <= before.step || change.step > after.step ||
            std::exchange(known, factsOf(change.version)) == factsOf(change.version))
            continue;
        MemoryFacts facts = memoryFactsIn(trace, change.version);
        const Pairing pairing = pairAcrossStep(trace, change.step, tracker.current(), facts.allocations);
        tracker.advance(std::move(facts), pairing, change.step);
    }
    return tracker.finish();
}

} // namespace irscope
