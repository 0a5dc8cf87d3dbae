#include "workspace/rerun_target.h"

#include "pipeline/edit.h"
#include "workspace/selection.h"

namespace irscope {

RerunTarget::RerunTarget(const Selection &selection, const Pipeline &pipeline) {
    const Trace &trace = selection.trace();
    const StepIndex selected = selection.step();
    if (selection.isWholeRun() || selection.comparesRuns() || selected == StepIndex::Input ||
        !selection.hasNodesOf(pipeline))
        return;
    constexpr std::size_t maxFallbacks = 12;
    const auto consider = [&](StepIndex index) {
        const Step &step = trace[index];
        if ((index == selected || changes(step, selection.function())) &&
            (!pipeline.expanded || step.start.runReason == RunReason::Edit ||
             willRun(pipeline, step.start.node)))
            steps_.push_back(trace.keyOf(index));
    };
    for (StepIndex at = selected; at <= selection.reached() && steps_.size() < maxFallbacks / 2;
         at = next(at))
        consider(at);
    for (StepIndex at = previous(selected); at != StepIndex::Input && steps_.size() < maxFallbacks;
         at = previous(at))
        consider(at);
    if (!steps_.empty())
        wanted_ = steps_.front();
}

std::optional<StepIndex> RerunTarget::findIn(const Run &run) {
    if (steps_.empty())
        return std::nullopt;
    const Trace &trace = *run.trace();
    std::optional<StepIndex> found = trace.find(wanted_, next(searched_));
    searched_ = found ? previous(*found) : trace.latest();
    for (StepKey key : steps_)
        if (!found && !run.isRunning())
            found = trace.find(key);
    return found;
}

} // namespace irscope
