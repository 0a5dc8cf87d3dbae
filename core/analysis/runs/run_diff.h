/// How a run differs from a baseline: which functions end up different, by how much, and since which step.
#pragma once

#include "analysis/diff/comparison.h"
#include "analysis/runs/divergence.h"

#include <memory>

namespace irscope {

/// Stands on its own: it does not point into the traces.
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
        int lines = 0; ///< Those that differ: instructions, headers, labels, debug records and globals.
        /// For the module, that of the runs as a whole. They can part ways and still end alike.
        std::optional<Divergence> divergence;
        /// Kept only where it would take long to work out again.
        std::shared_ptr<const Comparison> comparison;

        [[nodiscard]] bool differs() const { return status != Status::Same; }
    };

    /// The module, the run's `Trace::functions` in their order, and then those that only the baseline ends
    /// with.
    std::vector<FunctionDiff> functionDiffs;
    std::vector<StepIndex> baselineChanges; ///< The baseline's input, and its steps that changed anything.

    [[nodiscard]] const FunctionDiff &module() const { return functionDiffs.front(); }
    /// Null if it is none of the parts.
    [[nodiscard]] const FunctionDiff *find(ValueId id) const;
    /// The function of that name or demangled name; null if neither run has it.
    [[nodiscard]] const FunctionDiff *find(const std::string &name) const;
    [[nodiscard]] int functionsThatDiffer() const;
};

/// "same", "changed", "added" or "removed".
[[nodiscard]] const char *nameOf(RunDiff::Status verdict);

/// Takes seconds for large modules, and only reads the traces. Once `isCancelled` holds it soon returns, with
/// a result that means nothing.
[[nodiscard]] RunDiff compareRuns(
    TraceSnapshot baseline, TraceSnapshot run,
    const std::function<bool()> &isCancelled = [] { return false; });

} // namespace irscope
