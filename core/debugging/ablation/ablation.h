/// Leaves out each pass that changed something, in turn, and measures the result of each such run.
#pragma once

#include "analysis/explain/cost_totals.h"
#include "document/measuring.h"

namespace irscope {

class Ablation {
public:
    struct Outcome {
        std::string pass;
        Result<double> value;
    };

    /// Starts as many runs at once as there are cores. `trace` is the whole run of the recipe. With a
    /// `function`, only its instructions, bytes or cycles count. The event loop calls `progressed` after each
    /// run, which must not destroy this object. Destroying it cancels the runs.
    Ablation(RunRecipe recipe, const Trace &trace, Metric metric, std::string function,
             std::function<void()> progressed);

    /// Returns the metric with all passes, once that run has ended. If it fails, the ablation is over.
    [[nodiscard]] const std::optional<Result<double>> &baseline() const { return baseline_; }
    /// Returns the finished runs, the largest effect first. It is empty until there is a baseline.
    [[nodiscard]] std::vector<Outcome> ranking() const;
    [[nodiscard]] std::size_t passCount() const { return passes_.size(); }
    [[nodiscard]] bool isFinished() const {
        return baseline_ && (!*baseline_ || outcomes_.size() == passes_.size());
    }

private:
    /// Takes one run after another until none is left. Several of these tasks run at once.
    Task<bool> measureRemaining();
    /// An empty name leaves nothing out.
    Task<Result<double>> measureWithout(std::string pass);

    RunRecipe recipe_;
    Metric metric_;
    std::string function_;
    std::function<void()> progressed_;
    std::vector<std::string> passes_;
    std::size_t started_ = 0; ///< The baseline is the first run.
    std::optional<Result<double>> baseline_;
    std::vector<Outcome> outcomes_;
    std::vector<Task<bool>> tasks_;
};

} // namespace irscope
