/// Measures generated code: runs the code generator if needed, and has a worker measure the assembly.
#pragma once

#include "client/run.h"
#include "client/task.h"

namespace irscope {

/// A copy of a run's request, so that the run can be repeated even after its document has changed.
struct RunRecipe {
    RunRecipe(RunRequest request, Limits limits);

    /// Starts a run whose request `change` has altered.
    [[nodiscard]] std::unique_ptr<Run> start(const std::function<void(RunRequest &)> &change) const;

    std::shared_ptr<const Input> input;
    RunRequest request; ///< Without its input.
    Limits limits;
};

/// Returns why the recipe's result has no machine code to measure; empty if it has.
[[nodiscard]] std::string whyNotMeasurable(const Input &input, const Settings &settings);

/// Adds bytes and cycles to `wanted.costs`.
Task<Result<Costs>> measure(RunRecipe recipe, MeasureRequest wanted);

/// Compiles the IR after `step` and measures that. `wanted.costs` is ignored.
Task<Result<Costs>> measureAfter(RunRecipe recipe, StepIndex step, MeasureRequest wanted);

} // namespace irscope
