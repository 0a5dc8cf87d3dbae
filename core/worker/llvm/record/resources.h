/// Turns what LLVM knows of a global's or function's resources into plain values.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace irscope {

/// Whether the module is for a GPU, or has kernels or resource fetches all the same. Only then is it worth
/// following pointers at every change of a function.
[[nodiscard]] bool canHaveGpuResources(const llvm::Module &module);

/// String literals and LLVM's own variables are not resources, and declare nothing.
[[nodiscard]] ResourceFacts resourceFactsOf(const llvm::GlobalVariable &variable, ValueIds &identities);

/// A kernel's pointer, image and sampler arguments are its resources, named `kernel.argument` as
/// map-resources names them.
[[nodiscard]] ResourceFacts resourceFactsOf(const llvm::Function &function, ValueIds &identities);

} // namespace irscope
