/// Turns calls of OpenCL's builtins into instructions, intrinsics and functions of libclc.
#pragma once

#include "passes/builtins/libclc.h"
#include "passes/builtins/signature.h"
#include "passes/remarks.h"

#include <functional>

namespace irscope {

/// A callback that builds the replacement of a call from its arguments, and returns its value. The builder's
/// fast-math flags should be those of the call.
using Lowering = std::function<llvm::Value *(llvm::IRBuilder<> &, llvm::ArrayRef<llvm::Value *>)>;

/// Returns the lowering for a builtin's mangled name and type, or an empty function if there is none.
/// Work-item and image functions have none. The library must outlive the lowering.
[[nodiscard]] Lowering loweringOf(const llvm::Function &builtin, Libclc &library);

/// Like `loweringOf`, for builtins that only compute. It also accepts C's names, such as `sqrtf`.
[[nodiscard]] Lowering mathsLoweringOf(const llvm::Function &builtin, Libclc &library);

/// Replaces the maths intrinsics for which Vulkan promises less than OpenCL, unless their flags allow an
/// approximation. Most become functions of libclc.
void makeMathsPrecise(llvm::Module &module, const Remarks &remarks);

// The lowerings of each kind of builtin. `result` is the type that the builtin is declared to return.

/// Builtins that are an intrinsic or a few instructions, and the `native_` and `half_` forms.
[[nodiscard]] Lowering lowerDirectly(const BuiltinSignature &builtin, llvm::Type *result);

/// The `convert_` functions.
[[nodiscard]] Lowering lowerConversion(const BuiltinSignature &builtin, llvm::Type *result);

/// Whatever libclc computes. A builtin on `half` is computed in `float`.
[[nodiscard]] Lowering lowerWithLibclc(const BuiltinSignature &builtin, llvm::Type *result, Libclc &library);

/// `vloadN`, `vstoreN` and their forms for `half`.
[[nodiscard]] Lowering lowerVectorAccess(llvm::StringRef name, const llvm::FunctionType &type);

/// Vector loads and stores, and asynchronous copies.
[[nodiscard]] Lowering lowerTransfer(const BuiltinSignature &builtin, const llvm::FunctionType &type,
                                     Libclc &library);

/// Atomics, fences and barriers.
[[nodiscard]] Lowering lowerSynchronisation(const BuiltinSignature &builtin, const llvm::FunctionType &type);

/// Removes a suffix such as `_rtz` from the name, and returns its rounding mode.
[[nodiscard]] std::optional<llvm::RoundingMode> consumeRoundingMode(llvm::StringRef &name);

} // namespace irscope
