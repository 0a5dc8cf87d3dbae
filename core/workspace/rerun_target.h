/// Finds the selected step again in the trace of a rerun, where it may have another number or be missing.
#pragma once

#include "model/trace.h"

namespace irscope {

class Run;
class Selection;
struct Pipeline;

class RerunTarget {
public:
    RerunTarget() = default;
    /// Remembers the selected step for a run of `pipeline`. Remembers nothing unless one step is selected.
    RerunTarget(const Selection &selection, const Pipeline &pipeline);

    /// Continues the search in the steps that have arrived. Once the run has ended, accepts a nearby step.
    [[nodiscard]] std::optional<StepIndex> findIn(const Run &run);

private:
    /// The selected step, then as fallbacks the nearest steps that changed the function.
    std::vector<StepKey> steps_;
    StepKey wanted_; ///< A copy of `steps_.front()`, whose occurrence counts down during the search.
    StepIndex searched_ = StepIndex::Input;
};

} // namespace irscope
