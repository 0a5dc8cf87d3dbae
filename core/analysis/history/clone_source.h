/// Finds the instruction from which inlining, unrolling or unswitching cloned another.
///
/// Passes do not report their clones. A source is returned only if it is the only candidate that fits the
/// clone's opcode, name, debug location and operands, and one of the last three gives positive evidence.
#pragma once

#include "model/trace.h"

#include <optional>

namespace irscope {

/// The original instruction, as it was before the step.
struct CloneSource {
    ValueId function{};
    ValueId value{};
};

/// Returns the original of `copy`, an instruction that `step` created in `function`; nullopt if unknown.
[[nodiscard]] std::optional<CloneSource> cloneSourceOf(const Trace &trace, ValueId function, StepIndex step,
                                                       const Instruction &copy);

} // namespace irscope
