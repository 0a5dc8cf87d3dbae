#include "debugging/ablation/step_effects.h"

#include "base/hash.h"

namespace irscope {
namespace {

/// Returns the steps after `first` that changed something, by a key that is the same in another run: the
/// node, the unit and loop, and how often the node has run on them.
std::unordered_map<std::uint64_t, StepIndex> changesAfter(const Trace &trace, StepIndex first) {
    std::unordered_map<std::uint64_t, std::uint32_t> counts;
    std::unordered_map<std::uint64_t, StepIndex> changes;
    for (StepIndex step = next(first); step <= trace.latest(); step = next(step)) {
        const StepStart &start = trace[step].start;
        Hash key = Hash()
                       .add(number(start.node))
                       .add(trace[start.pass])
                       .add(trace[start.unit])
                       .add(trace[start.loop]);
        const std::uint32_t occurrence = counts[key.value()]++;
        if (trace[step].status() == StepStatus::Changed)
            changes[key.add(occurrence).value()] = step;
    }
    return changes;
}

std::vector<StepIndex> onlyIn(const std::unordered_map<std::uint64_t, StepIndex> &own,
                              const std::unordered_map<std::uint64_t, StepIndex> &other) {
    std::vector<StepIndex> steps;
    for (const auto &[key, step] : own)
        if (!other.contains(key))
            steps.push_back(step);
    std::ranges::sort(steps);
    return steps;
}

} // namespace

Task<Result<StepEffects>> effectsOf(RunRecipe recipe, std::shared_ptr<const Trace> trace, StepIndex step) {
    if (step > trace->latest())
        co_return noSuchStep(step, trace->latest());
    const StepKey key = trace->keyOf(step);
    if (const std::string why = step == StepIndex::Input ? "it is the input"
                                : (*trace)[step].skipped()
                                    ? "it is skipped already"
                                    : whyNotSkippable((*trace)[step].start.runReason, key.pass);
        !why.empty())
        co_return Failure{"cannot leave out step " + std::to_string(number(step)) + ": " + why};
    const std::unique_ptr<Run> run =
        recipe.start([&](RunRequest &request) { request.settings.skips.push_back(key); });
    co_await SignalAwaiter(run.get(), &Run::finished);
    if (run->failure())
        co_return Failure{"without the step, " + run->failure()->message, run->failure()->kind};
    const auto with = changesAfter(*trace, step);
    const auto without = changesAfter(*run->trace(), step);
    co_return StepEffects{onlyIn(with, without), onlyIn(without, with), run->trace()};
}

} // namespace irscope
