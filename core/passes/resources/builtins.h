/// Turns OpenCL's maths, conversion, barrier and atomic builtins into what the Vulkan back end takes.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>

namespace irscope {

/// A callback that builds the replacement of a call from its arguments, and returns its value.
using Lowering = std::function<llvm::Value *(llvm::IRBuilder<> &, llvm::ArrayRef<llvm::Value *>)>;

/// Returns the lowering for a builtin's mangled name and type, or an empty function if there is none.
[[nodiscard]] Lowering loweringOf(const llvm::Function &builtin);

/// Like `loweringOf`, for maths and conversions only. It also accepts C's names, such as `sqrtf`.
[[nodiscard]] Lowering mathsLoweringOf(const llvm::Function &builtin);

} // namespace irscope
