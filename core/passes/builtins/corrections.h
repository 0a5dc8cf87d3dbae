/// Corrects the results of libclc 22 that OpenCL C defines otherwise, most of them at special values.
#pragma once

#include "passes/builtins/signature.h"

#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// A callback that builds a call of a libclc function, and returns its result.
using LibclcCall = llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &, llvm::ArrayRef<llvm::Value *>)>;

/// Builds a builtin by means of `call`, and corrects what that gets wrong. No argument is a `half`.
llvm::Value *callCorrected(llvm::IRBuilder<> &builder, const BuiltinSignature &signature,
                           llvm::ArrayRef<llvm::Value *> arguments, LibclcCall call);

} // namespace irscope
