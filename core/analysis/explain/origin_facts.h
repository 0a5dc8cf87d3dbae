/// Says where a value comes from: the functions that it was inlined through, or for machine code, the IR
/// values and the source variable. These read a function's whole history, so call them in the background.
#pragma once

#include "analysis/explain/facts.h"

namespace irscope {

/// Describes an instruction or a virtual register of the function after the step.
[[nodiscard]] Facts originFactsOf(const Trace &trace, ValueId function, ValueId value, StepIndex step);

/// Lists what the register allocator has spilled in the function.
[[nodiscard]] Facts spillFactsOf(const Trace &trace, ValueId function);

} // namespace irscope
