/// Finds how much of a source loop's work each loop does, once the loop has been vectorised or unrolled.
#pragma once

#include <llvm/IR/ValueMap.h>

namespace irscope {

struct LoopWidth {
    std::uint32_t sourceIterations = 1;
    bool isRemainder = false;
};

using LoopWidths = llvm::ValueMap<const llvm::Value *, LoopWidth>;

/// Adds the blocks of the function's innermost loops. LLVM does not record the factors, so they are read from
/// the step of the counter that ends the loop, and from the pattern of its memory accesses.
void findLoopWidths(llvm::Function &function, LoopWidths &widths);

} // namespace irscope
