/// Records the two runs, a baseline and the run to compare with it, for `compare` and `diff`.
#pragma once

#include "analysis/runs/run_diff.h"
#include "invocation.h"

namespace irscope::cli {

constexpr const char *exactHelp = "Count spellings that changed between versions of LLVM as differences";
constexpr const char *spellingNote =
    "these are different versions of LLVM, so spellings that changed are no differences. --exact counts them";

struct TwoRuns {
    [[nodiscard]] TraceSnapshot baseline() const { return {*baselineTrace, baselineStep, baselineSubject}; }
    [[nodiscard]] TraceSnapshot run() const { return {*trace, step, subject, isExact}; }
    /// Returns true if the code of both runs has been measured.
    [[nodiscard]] bool hasCosts() const { return costs && *costs && baselineCosts && *baselineCosts; }

    std::shared_ptr<const Trace> baselineTrace;
    StepIndex baselineStep{};
    std::shared_ptr<const Trace> trace;
    StepIndex step{};
    std::optional<Failure> runFailure; ///< The failure that ended either run early, if any.
    ValueId baselineSubject{};         ///< With `subject`, two functions that are compared with each other.
    ValueId subject{};
    bool isExact = false;
    /// For the runs of two compilers: what the code of each costs, or why that is not known.
    std::optional<Result<Costs>> baselineCosts;
    std::optional<Result<Costs>> costs;
};

/// Records FILE as the baseline and `second` as the run. No passes run unless --passes is given.
[[nodiscard]] Result<TwoRuns> runTwoFiles(Options options, const std::string &second);

/// Records FILE, and a baseline that runs the pipeline `against`, or else the one saved in the document FILE.
[[nodiscard]] Result<TwoRuns> runWithBaseline(Options options, const std::optional<std::string> &against);

/// Records FILE, and a baseline that `compiler` makes of it. Also measures the code of both.
[[nodiscard]] Result<TwoRuns> runWithCompiler(Options options, const std::string &compiler);

/// Records FILE as both sides. Without --step, they end before code generation.
[[nodiscard]] Result<TwoRuns> runOnce(Options options);

/// Makes the subjects of the runs their functions of these names.
[[nodiscard]] std::optional<Failure> pairFunctions(TwoRuns &runs, const std::optional<std::string> &function,
                                                   const std::string &inBaseline);

/// Returns the diff of `function`, or all diffs if no function is given.
[[nodiscard]] Result<std::vector<RunDiff::FunctionDiff>>
selectDiffs(const RunDiff &diff, const std::optional<std::string> &function);

} // namespace irscope::cli
