#include "analysis/runs/alignment.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "model/trace.h"

#include <algorithm>

namespace irscope {
namespace {

using Side = StepPair::Side;

std::vector<std::uint64_t> keysOf(const Trace &trace, std::span<const StepIndex> steps) {
    std::vector<std::uint64_t> keys;
    keys.reserve(steps.size());
    for (const StepIndex step : steps)
        keys.push_back(Hash().add(trace[trace[step].start.pass]).value());
    return keys;
}

/// Credits each rise of the smallest difference in size that is still to come to the pair that made it. Where
/// only one run has steps, the other may do the same work next, so sizes are compared only after whole pairs.
void findGaps(std::vector<StepPair> &pairs) {
    const int sign = pairs.back().run.size < pairs.back().baseline.size ? -1 : 1;
    const auto distance = [&](const StepPair &pair) {
        return std::max(0, sign * (pair.run.size - pair.baseline.size));
    };
    int lasting = distance(pairs.back());
    for (auto end = pairs.end(); end != pairs.begin() + 1;) {
        auto begin = end - 1;
        while (!begin[-1].run.isPresent || !begin[-1].baseline.isPresent)
            --begin;
        const int earlier = std::min(lasting, distance(begin[-1]));
        std::ranges::max_element(begin, end, {}, [&](const StepPair &pair) {
            return sign * (pair.run.growth - pair.baseline.growth);
        })->gap = sign * (lasting - earlier);
        lasting = earlier;
        end = begin;
    }
    pairs.front().gap = sign * lasting;
}

} // namespace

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
    const auto advance = [&](const Side &last, bool isBaseline, std::optional<StepIndex> step) -> Side {
        if (!step)
            return {.step = last.step, .size = last.size};
        const Trace &trace = (isBaseline ? match.before() : match.after()).trace;
        const bool changes = *step == StepIndex::Input ||
                             std::ranges::count(trace[*step].changed, isBaseline ? inBaseline : id) > 0;
        const int size = !changes     ? last.size
                         : isBaseline ? match.sizeBefore(inBaseline, *step)
                                      : match.sizeAfter(id, *step);
        return {*step, true, changes, *step == StepIndex::Input ? 0 : size - last.size, size};
    };
    std::vector<StepPair> pairs;
    const auto add = [&](std::optional<StepIndex> before, std::optional<StepIndex> after) {
        const StepPair last = pairs.empty() ? StepPair() : pairs.back();
        pairs.push_back({advance(last.baseline, true, before), advance(last.run, false, after)});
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
