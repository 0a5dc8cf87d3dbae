/// Finds a function's buffers, and the instructions that begin and end their lives.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace irscope {

/// For `Version::memory`. It is asked for after every change of the function's body.
[[nodiscard]] TextId memoryFactsOf(const llvm::Function &function, ValueIds &identities, Tables &tables);

/// False for an instruction that adds nothing to those facts, unless lower-allocations has marked it.
[[nodiscard]] bool affectsMemoryFacts(const llvm::Instruction &instruction);

} // namespace irscope
