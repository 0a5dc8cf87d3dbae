/// Corrects the results of libclc 22 that OpenCL C defines otherwise: special values, and `tgamma`'s
/// precision.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace irscope {

/// A callback that builds a call of a libclc function, and returns its result.
using LibclcCall = llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &, llvm::ArrayRef<llvm::Value *>)>;

/// Builds the named builtin on `float` or `double` scalars or vectors, as `call` and whatever that gets
/// wrong.
llvm::Value *callCorrected(llvm::IRBuilder<> &builder, llvm::StringRef builtin,
                           llvm::ArrayRef<llvm::Value *> arguments, LibclcCall call);

} // namespace irscope
