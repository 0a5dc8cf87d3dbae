#include "analysis/runs/alignment.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "model/trace.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

namespace irscope {
namespace {

using Side = StepPair::Side;

std::vector<std::uint64_t> keysOf(const Trace &trace, std::span<const StepIndex> steps) {
    std::vector<std::uint64_t> keys;
    keys.reserve(steps.size());
    for (const StepIndex step : steps) {
        // The assembly printer has a name of its own only in newer versions.
        const std::string &pass = trace[trace[step].start.pass];
        keys.push_back(pass.ends_with("-assembly-printer") || pass.ends_with("-asm-printer")
                           ? 0
                           : Hash().add(pass).value());
    }
    return keys;
}

/// Keeps the difference between the two sides' counts of each operation, as their versions change.
class Distance {
public:
    explicit Distance(StructureMatch &match)
        : sides_{{{match.hasherBefore(), -1}, {match.hasherAfter(), 1}}} {}

    [[nodiscard]] int value() const { return distance_; }

    /// Returns the new version's size. Only the blocks that it does not share with the old one are read.
    int replace(bool isBaseline, const Version *version) {
        State &side = sides_.at(isBaseline ? 0 : 1);
        const Version *old = std::exchange(side.version, version);
        std::unordered_set<BlockIndex> gone;
        if (old)
            gone.insert(old->blocks.begin(), old->blocks.end());
        for (const BlockIndex block : version ? std::span(version->blocks) : std::span<const BlockIndex>())
            if (gone.erase(block) == 0)
                count(side, block, *version, 1);
        for (const BlockIndex block : gone)
            count(side, block, *old, -1);
        return side.size;
    }

private:
    struct State {
        ContentHasher &hasher;
        int sign = 0;
        const Version *version = nullptr;
        int size = 0;
    };

    void count(State &side, BlockIndex block, const Version &owner, int amount) {
        const Trace &trace = side.hasher.snapshot.trace;
        for (const InstructionIndex index : trace[block].instructions)
            if (const std::uint64_t operation = side.hasher.operationOf(trace[index], owner)) {
                int &surplus = surpluses_[operation];
                distance_ -= std::abs(surplus);
                surplus += side.sign * amount;
                distance_ += std::abs(surplus);
                side.size += amount;
            }
    }

    std::array<State, 2> sides_;
    std::unordered_map<std::uint64_t, int> surpluses_;
    int distance_ = 0;
};

/// Sets `gap` and `blame`. A pair opens a gap if it raises the distance and no later pair lowers it again.
/// Where only one run has a step, the other may do the same work next, so only pairs with both steps count.
void findGaps(std::vector<StepPair> &pairs) {
    // A distance of about this size is as likely to be noise as a cause.
    constexpr double noise = 2;
    const auto scaled = [&](int distance) { return std::log1p(distance / noise); };
    const int total = pairs.back().distance;
    int lasting = total;
    for (std::size_t end = pairs.size(); lasting > 0;) {
        std::size_t begin = end - 1;
        while (begin > 0 && !(pairs[begin - 1].run.isPresent && pairs[begin - 1].baseline.isPresent))
            --begin;
        const int earlier = begin == 0 ? 0 : std::min(lasting, pairs[begin - 1].distance);
        const auto riseAt = [&](std::size_t at) {
            return pairs[at].distance - (at == 0 ? 0 : pairs[at - 1].distance);
        };
        StepPair &widest = pairs[std::ranges::max(std::views::iota(begin, end), {}, riseAt)];
        widest.gap = lasting - earlier;
        widest.blame = total * (scaled(lasting) - scaled(earlier)) / scaled(total);
        lasting = earlier;
        end = begin;
    }
}

StepIndex firstMachineStep(const Trace &trace) {
    StepIndex first = lastStep;
    for (const ValueId function : trace.functions())
        for (const Trace::Change &change : trace.history(function))
            if (change.version && isMachineCode(change.version->language))
                first = std::min(first, change.step);
    return first;
}

} // namespace

StepIndex endToCompare(TraceSnapshot own, TraceSnapshot other) {
    const StepIndex first = firstMachineStep(own.trace);
    return first != StepIndex::Input && first <= own.step && firstMachineStep(other.trace) > other.step
               ? previous(first)
               : own.step;
}

StepsByFunction::StepsByFunction(TraceSnapshot end) {
    for (StepIndex index{1}; index <= end.step; index = next(index)) {
        const Step &step = end.trace[index];
        for (const auto *functions : {&step.start.functions, &step.changed})
            for (const ValueId id : *functions)
                if (std::vector<StepIndex> &steps = steps_[id]; steps.empty() || steps.back() != index)
                    steps.push_back(index);
    }
}

std::span<const StepIndex> StepsByFunction::of(ValueId function) const {
    const auto found = steps_.find(function);
    return found == steps_.end() ? std::span<const StepIndex>() : found->second;
}

std::vector<StepPair> alignSteps(StructureMatch &match, ValueId id, const StepsByFunction &baseline,
                                 const StepsByFunction &run) {
    const ValueId inBaseline = match.idBefore(id);
    const std::span<const StepIndex> theirs = baseline.of(inBaseline);
    const std::span<const StepIndex> own = run.of(id);
    Distance distance(match);
    const auto advance = [&](const Side &last, bool isBaseline, std::optional<StepIndex> step) -> Side {
        if (!step)
            return {.step = last.step, .size = last.size};
        const Trace &trace = (isBaseline ? match.before() : match.after()).trace;
        const ValueId function = isBaseline ? inBaseline : id;
        const bool changes =
            *step == StepIndex::Input || std::ranges::count(trace[*step].changed, function) > 0;
        const Version *version = trace.versionAt(function, *step);
        // The assembly printer only spells out differences that were operands before.
        const bool counts = changes && (!version || version->language != Language::Assembly);
        const int size = counts ? distance.replace(isBaseline, version) : last.size;
        return {*step, true, changes, *step == StepIndex::Input ? 0 : size - last.size, size};
    };
    std::vector<StepPair> pairs;
    const auto add = [&](std::optional<StepIndex> before, std::optional<StepIndex> after) {
        const StepPair last = pairs.empty() ? StepPair() : pairs.back();
        pairs.push_back(
            {advance(last.baseline, true, before), advance(last.run, false, after), distance.value()});
    };
    add(StepIndex::Input, StepIndex::Input);
    std::vector<std::pair<int, int>> common =
        commonSubsequence(keysOf(match.before().trace, theirs), keysOf(match.after().trace, own));
    common.emplace_back(theirs.size(), own.size());
    int i = 0;
    int j = 0;
    for (const auto &[x, y] : common) {
        while (i < x)
            add(theirs[i++], std::nullopt);
        while (j < y)
            add(std::nullopt, own[j++]);
        if (x < std::ssize(theirs))
            add(theirs[i++], own[j++]);
    }
    findGaps(pairs);
    std::erase_if(pairs, [](const StepPair &pair) {
        return pair.baseline.isPresent && pair.run.isPresent && !pair.baseline.changes && !pair.run.changes;
    });
    return pairs;
}

const std::string &passOf(const StepPair &pair, const Trace &baseline, const Trace &run) {
    return pair.run.isPresent ? run[run[pair.run.step].start.pass]
                              : baseline[baseline[pair.baseline.step].start.pass];
}

} // namespace irscope
