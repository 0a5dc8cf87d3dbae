/// The bytes or cycles that a function, or the module, would have after each of some steps.
#pragma once

#include "analysis/explain/cost_totals.h"
#include "document/measuring.h"

#include <map>

namespace irscope {

class StepCosts {
public:
    /// Runs the recipe once more, and compiles at the steps, which must be in order and leave LLVM IR. Of
    /// many steps it takes a sample. From `lastOptimised` on, the run's result counts. The event loop calls
    /// `progressed` for each figure.
    StepCosts(RunRecipe recipe, const std::vector<StepIndex> &steps, StepIndex lastOptimised, Metric metric,
              std::string function, std::function<void()> progressed);

    /// Returns the figure of the last measured step up to this one; nothing if there is none yet.
    [[nodiscard]] std::optional<double> at(StepIndex step) const;
    [[nodiscard]] bool isBusy() const { return task_.isRunning(); }
    /// Returns why there are no figures; empty if there are.
    [[nodiscard]] const std::string &problem() const { return problem_; }

private:
    Task<bool> measureAll(std::vector<StepIndex> steps);

    RunRecipe recipe_;
    StepIndex lastOptimised_;
    Metric metric_;
    std::string function_;
    std::function<void()> progressed_;
    std::map<StepIndex, std::optional<double>> figures_;
    std::string problem_;
    Task<bool> task_;
};

} // namespace irscope
