/// Turns OpenCL's maths, conversion, barrier and atomic builtins into what the Vulkan back end takes.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>

namespace irscope {

/// Builds the replacement of a call from its arguments, and gives its value.
using Lowering = std::function<llvm::Value *(llvm::IRBuilder<> &, llvm::ArrayRef<llvm::Value *>)>;

/// Goes by the declaration's mangled name and type. Empty if this is no builtin that can be lowered.
[[nodiscard]] Lowering loweringOf(const llvm::Function &builtin);

/// The same for maths and conversions alone, which may also have C's names, such as `sqrtf`.
[[nodiscard]] Lowering mathsLoweringOf(const llvm::Function &builtin);

} // namespace irscope
