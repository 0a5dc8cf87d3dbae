/// Finds the instructions that inlining, unrolling and unswitching copied. Passes do not report their copies.
#pragma once

#include "model/trace.h"

#include <unordered_map>

namespace irscope {

/// The original instruction, as it was before the step.
struct CloneSource {
    ValueId function{};
    ValueId value{};
};

/// Returns the original of each instruction that `step` copied into the function, by the copy's id.
///
/// Instructions that only one original fits, by opcode, name and debug location, are matched first. Each
/// match is then evidence for its neighbours, operands and users. A copy that stays ambiguous is left out.
[[nodiscard]] std::unordered_map<ValueId, CloneSource> cloneSourcesOf(const Trace &trace, ValueId function,
                                                                      StepIndex step);

/// Returns the functions that a step may have inlined into `caller`: those that it now refers to less often,
/// allowing for the references that inlined bodies added. Returns none unless the step's pass is an inliner.
[[nodiscard]] std::vector<const Version *> inlinedInto(const Trace &trace, ValueId caller, StepIndex step);

} // namespace irscope
