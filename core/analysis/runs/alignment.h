/// Pairs the steps that two runs take on a function, and finds those that leave it different.
#pragma once

#include "analysis/diff/structure.h"

namespace irscope {

/// A step of one run, and the other run's step of the same pass, if it has one there.
struct StepPair {
    struct Side {
        StepIndex step{}; ///< Without a step in this pair, the latest one before it.
        bool isPresent = false;
        bool changes = false;
        int growth = 0; ///< Instructions gained or lost.
        int size = 0;   ///< Instructions afterwards.
    };

    Side baseline;
    Side run;
    /// How many instructions afterwards have no partner with the same operation in the other run.
    int distance = 0;
    /// The part of the last `distance` that opens here, and that no later step closes.
    int gap = 0;
    /// The pair's share of the last `distance`, by the factor by which it widens the gap. A gap tends to grow
    /// in later passes, which then only follow from the one that opened it.
    double blame = 0;
};

/// Returns the snapshot's step. If only its run has machine code, returns the last step before that.
[[nodiscard]] StepIndex endToCompare(TraceSnapshot own, TraceSnapshot other);

/// The steps that ran on each function of a trace, or changed it.
class StepsByFunction {
public:
    explicit StepsByFunction(TraceSnapshot end);
    [[nodiscard]] std::span<const StepIndex> of(ValueId function) const;

private:
    std::unordered_map<ValueId, std::vector<StepIndex>> steps_;
};

/// Aligns the steps on the run's function `id` and on its counterpart. The first pair stands for the inputs.
/// Pairs in which neither step changes the function are left out.
[[nodiscard]] std::vector<StepPair> alignSteps(StructureMatch &match, ValueId id,
                                               const StepsByFunction &baseline, const StepsByFunction &run);

/// Returns the name of the pair's pass; empty for the inputs.
[[nodiscard]] const std::string &passOf(const StepPair &pair, const Trace &baseline, const Trace &run);

} // namespace irscope
