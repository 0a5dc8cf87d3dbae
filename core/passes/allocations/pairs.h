/// Finds a function's calls of an allocator, the frees of each, and what keeps one from being raised.
#pragma once

#include <llvm/IR/Instructions.h>

#include <string>
#include <vector>

namespace irscope::allocations {

struct Pair {
    llvm::CallBase *allocation = nullptr;
    llvm::SmallVector<llvm::CallInst *, 1> frees;
    std::string obstacle; ///< Empty if there is none.
};

/// The calls of `malloc` and `halide_malloc`, in the order of the text.
[[nodiscard]] std::vector<Pair> findPairs(llvm::Function &function);

} // namespace irscope::allocations
