/// The two runs that `compare` and `diff` set side by side.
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
    std::optional<Failure> runFailure; ///< What broke in either, after the steps that there are.
};

/// FILE is the baseline. Both are taken as they are, unless a pipeline is named.
[[nodiscard]] Result<TwoRuns> runTwoFiles(const Options &options, const std::string &second);

/// The baseline is all of the pipeline `against`, with nothing disabled or skipped, on the module that the
/// other run starts from.
[[nodiscard]] Result<TwoRuns> runTwoPipelines(const Options &options, const std::string &against);

/// The baseline is the one that the document FILE holds.
[[nodiscard]] Result<TwoRuns> runWithSavedBaseline(const Options &options);

/// That of the function, or else all.
[[nodiscard]] Result<std::vector<RunDiff::FunctionDiff>>
partsAskedFor(const RunDiff &diff, const std::optional<std::string> &function);

} // namespace irscope::cli
