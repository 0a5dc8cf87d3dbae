/// Tells what an instruction is a copy of, where inlining, unrolling or unswitching made it.
///
/// No pass announces its copies. An original is named only if it alone fits the copy's opcode, name, source
/// location and operands, and one of the last three speaks for it.
#pragma once

#include "model/trace.h"

#include <optional>

namespace irscope {

/// As it was before the step.
struct CloneSource {
    ValueId function{};
    ValueId value{};
};

/// `copy` is an instruction that the step made in the function.
[[nodiscard]] std::optional<CloneSource> cloneSourceOf(const Trace &trace, ValueId function, StepIndex step,
                                                       const Instruction &copy);

} // namespace irscope
