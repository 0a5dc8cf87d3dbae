/// Finds the first step at which a run diverges from the baseline.
///
/// A run is treated as the sequence of its changes to the code. Steps that change nothing, or only the names
/// of locals, are ignored, and it does not matter which pass makes a change.
#pragma once

#include "analysis/diff/comparison.h"
#include "analysis/diff/content_hash.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace irscope {

struct Divergence {
    /// Which side made the first change that the other side did not.
    enum class Cause : std::uint8_t { Input, Baseline, Run, Both };

    Cause cause = Cause::Input;
    /// The run's first change that differs from the baseline's next change. If the run omits a change of the
    /// baseline, the corresponding step of the run, or its last step if there is none.
    StepIndex step{};
    /// The baseline's step to compare with `step`.
    StepIndex baselineStep{};
    /// The next change on each side, after the changes that they have in common.
    std::optional<StepIndex> change;
    std::optional<StepIndex> baselineChange;
    /// A function that differs at that step, by the run's id; None if only globals differ.
    ValueId function{};
    /// The cached comparison of that function. Set only if it would be slow to recompute.
    std::shared_ptr<const Comparison> comparison;
};

/// Describes a divergence, such as "the baseline's step 56 (gvn) made a change that this run did not".
[[nodiscard]] std::string describe(const Divergence &divergence, const Trace &baseline, const Trace &run);

class DivergenceFinder {
public:
    /// Reads each run up to its snapshot's step. Once `isCancelled` returns true, results are meaningless.
    DivergenceFinder(TraceSnapshot baseline, TraceSnapshot run, std::function<bool()> isCancelled);

    [[nodiscard]] std::optional<Divergence> ofModule();
    /// Considers only the changes to one function, given by its id in each trace.
    [[nodiscard]] std::optional<Divergence> ofFunction(ValueId inBaseline, ValueId inRun);

private:
    struct Change {
        StepIndex step{};
        std::uint64_t hash = 0;
    };

    class ChangeSequence {
    public:
        ChangeSequence(TraceSnapshot end, bool ignoresSpelling)
            : end(end), hasher_({end.trace, StepIndex::Input, end.subject}, ignoresSpelling) {}

        /// Returns the first change from `step` on, to `function` (None: the module). The input counts too.
        [[nodiscard]] std::optional<Change> changeFrom(StepIndex step, ValueId function);
        [[nodiscard]] std::uint64_t passAndUnitHash(StepIndex step) const;
        /// Returns the steps after `step` whose `passAndUnitHash` is `key`.
        [[nodiscard]] std::span<const StepIndex> stepsWithPassAndUnit(std::uint64_t key, StepIndex step);

        const TraceSnapshot end;

    private:
        ContentHasher hasher_;
        std::unordered_map<std::uint64_t, std::vector<StepIndex>> steps_;
    };

    /// Sets the divergence's steps and cause, given the last change that both runs have in common.
    void findStep(Divergence &divergence, StepIndex baselineAgreed, StepIndex agreed);
    [[nodiscard]] ValueId functionAt(const Divergence &divergence) const;

    ChangeSequence baseline_;
    ChangeSequence run_;
    std::function<bool()> isCancelled_;
};

} // namespace irscope
