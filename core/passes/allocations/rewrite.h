/// Replaces a function's markers by the code that its plan asks for.
///
/// Each buffer is described for the Memory view by `distinct !{name, placement, bytes, padding, slot,
/// reason}`, as `!irscope.begins` on one instruction and as `!irscope.ends` on each that stands for a `free`.
#pragma once

#include "passes/allocations/plan.h"
#include "passes/allocations/runtime.h"

namespace irscope::allocations {

void rewrite(Plan &plan, const Limits &limits, llvm::Align vectorAlignment, Runtime &runtime);

} // namespace irscope::allocations
