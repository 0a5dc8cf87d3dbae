/// The SPIR-V instruction for each LLVM operation that has exactly one. Each returns OpNop if there is none.
#pragma once

#include "passes/vulkan/instructions.h"

namespace irscope::vulkan {

/// For arithmetic, comparisons, casts that do not start from `i1`, `select`, `freeze` and `atomicrmw`.
[[nodiscard]] spv::Op opcodeOf(const llvm::Instruction &instruction);

/// For an intrinsic whose operands, or the first of them, are the instruction's.
[[nodiscard]] SpirvCall instructionOf(llvm::Intrinsic::ID id);

} // namespace irscope::vulkan
