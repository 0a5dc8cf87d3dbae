/// Infers which LLVM instruction each SPIR-V instruction was made from. LLVM's back end does not say so.
#pragma once

#include "model/trace.h"

namespace irscope {

/// Pairs the blocks of the two versions by name, and their instructions by order and kind of operation. A
/// SPIR-V instruction without a counterpart, such as a cast, goes with the next one that has one. Returns
/// pairs of a SPIR-V instruction and its origin.
[[nodiscard]] std::vector<std::pair<ValueId, ValueId>> originsOf(const Trace &trace, const Version &spirv,
                                                                 const Version &llvm);

} // namespace irscope
