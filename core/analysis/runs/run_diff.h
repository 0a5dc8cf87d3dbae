/// Compares a run with a baseline: which functions end up different, by how much, and since which step.
#pragma once

#include "analysis/diff/comparison.h"
#include "analysis/runs/alignment.h"
#include "analysis/runs/divergence.h"

#include <memory>

namespace irscope {

/// Self-contained: holds no pointers into the traces.
struct RunDiff {
    enum class Status : std::uint8_t { Same, Changed, OnlyInRun, OnlyInBaseline };

    /// A function, or the module's globals and declarations.
    struct FunctionDiff {
        ValueId id{};         ///< Foreign (structure.h) if the run never had it.
        ValueId baselineId{}; ///< In the baseline's trace; foreign if that never had it.
        std::string name;
        std::string demangled; ///< Empty unless the name is mangled.
        Status status = Status::Same;
        int size = 0; ///< Instructions at the end; for the module, those of all functions.
        int baselineSize = 0;
        Comparison::Counts counts;
        int lines = 0; ///< Lines that differ: instructions, headers, labels, debug records and globals.
        /// For the module, the divergence of the whole runs. Runs can diverge and still end with equal code.
        std::optional<Divergence> divergence;
        /// The cached comparison. Set only if it would be slow to recompute.
        std::shared_ptr<const Comparison> comparison;
        std::vector<StepPair> steps; ///< Set for a function that diverges.

        [[nodiscard]] bool differs() const { return status != Status::Same; }
    };

    /// The module first, then the run's `Trace::functions` in order, then functions only the baseline has.
    std::vector<FunctionDiff> functionDiffs;
    std::vector<StepIndex> baselineChanges; ///< The baseline's input, and its steps that changed anything.
    bool ignoresSpelling = false;           ///< True for runs of different versions of LLVM.

    [[nodiscard]] const FunctionDiff &module() const { return functionDiffs.front(); }
    /// Returns the entry with this id, or null.
    [[nodiscard]] const FunctionDiff *find(ValueId id) const;
    /// Returns the function with this name or demangled name, or null if neither run has it.
    [[nodiscard]] const FunctionDiff *find(const std::string &name) const;
    [[nodiscard]] int functionsThatDiffer() const;
};

/// How much one pass adds to the difference between the results.
struct PassGap {
    std::string pass;     ///< Empty for the inputs.
    std::int64_t gap = 0; ///< Like `blame`, the sum over its pairs of steps.
    double blame = 0;
    /// The pair with the most blame, and its function.
    const StepPair *widest = nullptr;
    const RunDiff::FunctionDiff *function = nullptr;
};

/// Returns the passes that open a gap in these functions, by falling blame.
[[nodiscard]] std::vector<PassGap> gapsByPass(std::span<const RunDiff::FunctionDiff> functions,
                                              const Trace &baseline, const Trace &run);

/// Describes a pair, such as "gvn removes 4 instructions, and in the baseline it changes nothing".
[[nodiscard]] std::string describe(const StepPair &pair, const Trace &baseline, const Trace &run);

/// Returns "same", "changed", "added" or "removed".
[[nodiscard]] const char *nameOf(RunDiff::Status status);

/// Compares two runs, or only their subjects if they have any. Takes seconds for large modules, and only
/// reads the traces. Once `isCancelled` returns true, it soon returns a meaningless result.
[[nodiscard]] RunDiff compareRuns(
    TraceSnapshot baseline, TraceSnapshot run,
    const std::function<bool()> &isCancelled = [] { return false; });

} // namespace irscope
