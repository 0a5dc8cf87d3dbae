/// Collects the facts that a version has besides its text: a function's stack and heap allocations with their
/// lifetimes, and the GPU resources (buffers, images, samplers) that it declares and accesses.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace irscope {

/// Returns the encoded MemoryFacts for `Version::memory`. Called after every change of the function's body.
[[nodiscard]] TextId memoryFactsOf(const llvm::Function &function, ValueIds &ids, Tables &tables);

/// Returns false if the instruction cannot affect the MemoryFacts, unless lower-allocations has marked it.
[[nodiscard]] bool affectsMemoryFacts(const llvm::Instruction &instruction);

/// Returns true if the module targets a GPU, or has kernels or resource fetches. Only then is it worth
/// following pointers at every change of a function.
[[nodiscard]] bool canHaveGpuResources(const llvm::Module &module);

/// Returns the resource that a variable declares. String literals and LLVM's own variables declare none.
[[nodiscard]] ResourceFacts resourceFactsOf(const llvm::GlobalVariable &variable, ValueIds &ids);

/// Returns the function's resources and accesses. A kernel's pointer, image and sampler arguments are
/// resources, named `kernel.argument` as map-resources names them.
[[nodiscard]] ResourceFacts resourceFactsOf(const llvm::Function &function, ValueIds &ids);

} // namespace irscope
