/// Matches each `malloc` of a function with its `free` calls, and checks that the pointer does not escape.
#pragma once

#include <llvm/IR/Instructions.h>

#include <string>
#include <vector>

namespace irscope::allocations {

struct MallocPair {
    llvm::CallBase *allocation = nullptr;
    llvm::SmallVector<llvm::CallInst *, 1> frees;
    std::string obstacle; ///< Why the calls cannot become an allocation marker; empty if they can.
};

/// Returns a pair for each call of `malloc` and `halide_malloc`, in instruction order.
[[nodiscard]] std::vector<MallocPair> findMallocPairs(llvm::Function &function);

} // namespace irscope::allocations
