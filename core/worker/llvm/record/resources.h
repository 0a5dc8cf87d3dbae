/// Collects the GPU resources (buffers, images, samplers) that a global or function declares and accesses.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace irscope {

/// Returns true if the module targets a GPU, or has kernels or resource fetches. Only then is it worth
/// following pointers at every change of a function.
[[nodiscard]] bool canHaveGpuResources(const llvm::Module &module);

/// Returns the resource that a variable declares. String literals and LLVM's own variables declare none.
[[nodiscard]] ResourceFacts resourceFactsOf(const llvm::GlobalVariable &variable, ValueIds &ids);

/// Returns the function's resources and accesses. A kernel's pointer, image and sampler arguments are
/// resources, named `kernel.argument` as map-resources names them.
[[nodiscard]] ResourceFacts resourceFactsOf(const llvm::Function &function, ValueIds &ids);

} // namespace irscope
