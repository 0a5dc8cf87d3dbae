/// Finds the branches of a SPIR-V function that can go different ways in the invocations of one subgroup.
///
/// As in LLVM's uniformity analysis, divergence starts at the inputs that differ between invocations, at
/// atomics, calls and parameters, and spreads through data and through the joins of divergent branches. A
/// function's variable counts as one value, so that unoptimised code gets an answer too.
#pragma once

#include "worker/spirv/declarations.h"

namespace irscope::spirv {

/// Returns the labels of the blocks that end with such a branch. `function` starts with its OpFunction.
[[nodiscard]] std::vector<Declarations::Id> divergentBlocksOf(const Declarations &module,
                                                              std::span<const Statement> function);

} // namespace irscope::spirv
