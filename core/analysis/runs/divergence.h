/// Where two runs part ways.
///
/// A run is taken as the sequence of changes that it makes to the code. Steps that change nothing, or only
/// names of locals, are not in it, and it does not matter which pass makes a change.
#pragma once

#include "analysis/diff/comparison.h"
#include "analysis/diff/content_hash.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace irscope {

struct Divergence {
    /// Who made the first change that the other did not.
    enum class Cause : std::uint8_t { Input, Baseline, Run, Both };

    Cause cause = Cause::Input;
    /// The run's first change that is not the baseline's next. Where the run leaves out a change of the
    /// baseline's, the step that stands in its place, or the last step if none does.
    StepIndex step{};
    /// The state of the baseline that is to be set beside the one after `step`.
    StepIndex baselineStep{};
    /// The next change of each, after those that they have in common.
    std::optional<StepIndex> change;
    std::optional<StepIndex> baselineChange;
    /// One that differs there, by the run's id; None if only globals do.
    ValueId function{};
    /// Of that function there. Kept only where it would take long to work out again.
    std::shared_ptr<const Comparison> comparison;
};

/// What happened at its step, such as "the baseline's step 56 (gvn) made a change that this run did not".
[[nodiscard]] std::string describe(const Divergence &divergence, const Trace &baseline, const Trace &run);

class DivergenceFinder {
public:
    /// Each run is taken as far as its step. Once `isCancelled` holds, answers come at once and mean nothing.
    DivergenceFinder(TraceSnapshot baseline, TraceSnapshot run, std::function<bool()> isCancelled);

    [[nodiscard]] std::optional<Divergence> ofModule();
    /// Only the changes to one function count. It is given by each trace's own id.
    [[nodiscard]] std::optional<Divergence> ofFunction(ValueId inBaseline, ValueId inRun);

private:
    struct Change {
        StepIndex step{};
        std::uint64_t hash = 0;
    };

    class ChangeSequence {
    public:
        explicit ChangeSequence(TraceSnapshot end) : end(end), hasher_({end.trace, StepIndex::Input}) {}

        /// The first from that step on; of the module for no function. The input counts as a change.
        [[nodiscard]] std::optional<Change> changeFrom(StepIndex step, ValueId function);
        /// A step's pass and unit.
        [[nodiscard]] std::uint64_t passAndUnitHash(StepIndex step) const;
        /// The steps after `step` that do that work.
        [[nodiscard]] std::span<const StepIndex> stepsWithPassAndUnit(std::uint64_t work, StepIndex step);

        const TraceSnapshot end;

    private:
        ContentHasher hasher_;
        std::unordered_map<std::uint64_t, std::vector<StepIndex>> steps_;
    };

    /// Finds the step, given the last change that the two have in common.
    void findStep(Divergence &divergence, StepIndex baselineAgreed, StepIndex agreed);
    [[nodiscard]] ValueId functionAt(const Divergence &divergence) const;

    ChangeSequence baseline_;
    ChangeSequence run_;
    std::function<bool()> isCancelled_;
};

} // namespace irscope
