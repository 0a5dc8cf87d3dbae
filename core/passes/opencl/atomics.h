/// Lowers atomics, fences and barriers to `__spirv_` calls, whose scope and semantics the back end keeps.
#pragma once

#include "passes/builtins/signature.h"

#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// Builds the replacement of a call of one of OpenCL's atomics, fences or barriers. Returns null for another
/// builtin. An atomic becomes an LLVM instruction, for `lowerAtomicInstruction`.
llvm::Value *lowerSynchronisationForOpenCl(llvm::IRBuilder<> &builder, llvm::CallInst &call,
                                           const BuiltinSignature &builtin);

/// Builds the replacement of an atomic instruction on a 32-bit or 64-bit integer. Returns null for any other.
llvm::Value *lowerAtomicInstruction(llvm::IRBuilder<> &builder, llvm::Instruction &instruction);

} // namespace irscope
