/// Finds a function's stack and heap allocations, and the instructions that start and end their lifetimes.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace irscope {

/// Returns the encoded MemoryFacts for `Version::memory`. Called after every change of the function's body.
[[nodiscard]] TextId memoryFactsOf(const llvm::Function &function, ValueIds &ids, Tables &tables);

/// Returns false if the instruction cannot affect the MemoryFacts, unless lower-allocations has marked it.
[[nodiscard]] bool affectsMemoryFacts(const llvm::Instruction &instruction);

} // namespace irscope
