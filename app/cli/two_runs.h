/// Records the two runs, a baseline and the run to compare with it, for `compare` and `diff`.
#pragma once

#include "analysis/runs/run_diff.h"
#include "invocation.h"

namespace irscope::cli {

struct TwoRuns {
    [[nodiscard]] TraceSnapshot baseline() const { return {*baselineTrace, baselineStep}; }
    [[nodiscard]] TraceSnapshot run() const { return {*trace, step}; }

    std::shared_ptr<const Trace> baselineTrace;
    StepIndex baselineStep{};
    std::shared_ptr<const Trace> trace;
    StepIndex step{};
    std::optional<Failure> runFailure; ///< The failure that ended either run early, if any.
};

/// Records FILE as the baseline and `second` as the run. No passes run unless --passes is given.
[[nodiscard]] Result<TwoRuns> runTwoFiles(const Options &options, const std::string &second);

/// Records FILE, and a baseline that runs the whole pipeline `against` on the same input module, with
/// nothing disabled or skipped.
[[nodiscard]] Result<TwoRuns> runTwoPipelines(const Options &options, const std::string &against);

/// Records the document FILE and the baseline that is saved in it.
[[nodiscard]] Result<TwoRuns> runWithSavedBaseline(const Options &options);

/// Returns the diff of `function`, or all diffs if no function is given.
[[nodiscard]] Result<std::vector<RunDiff::FunctionDiff>>
selectDiffs(const RunDiff &diff, const std::optional<std::string> &function);

} // namespace irscope::cli
