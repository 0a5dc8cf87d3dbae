/// Recognises DXIL's resource handles: clang's `llvm.dx.resource` intrinsics, and the `dx.op` calls that DXC
/// and LLVM's back end write.
#pragma once

#include "passes/resources/resource.h"

#include <llvm/IR/Instructions.h>

namespace irscope::dxil {

/// Returns true for a call that makes the handle of a register.
[[nodiscard]] bool isFetch(const llvm::Value &value);

/// Fills in all but the identity.
void describe(const llvm::CallInst &fetch, IrResource &resource);

/// Returns true for `%dx.types.Handle`.
[[nodiscard]] bool isLoweredHandle(const llvm::Type &type);

/// Returns the name of a call's operation without its prefix, such as "getpointer.p0" or "bufferLoad.f32";
/// empty if it is none of DXIL's.
[[nodiscard]] llvm::StringRef operationOf(const llvm::Value &call);

/// Returns true for a call that returns its handle, or a pointer into its resource.
[[nodiscard]] bool forwardsHandle(const llvm::Value &value);

} // namespace irscope::dxil
