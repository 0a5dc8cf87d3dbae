/// Follows a pointer through one function, to the calls that may free it.
#pragma once

#include "model/memory.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

#include <utility>

namespace llvm {
class AllocaInst;
class BasicBlock;
class Instruction;
class Value;
} // namespace llvm

namespace irscope {

struct PointerFlow {
    llvm::SmallPtrSet<const llvm::Value *, 16> copies; ///< All values that may point into the memory.
    llvm::SmallVector<const llvm::Instruction *, 4> releases;
    /// The successors that a branch takes when the pointer is null.
    llvm::SmallVector<std::pair<const llvm::BasicBlock *, unsigned>, 2> nullExits;
    const llvm::AllocaInst *variable = nullptr; ///< The local variable that it is stored in directly.
    Allocation::Escape escape = Allocation::Escape::None;
};

/// Follows the result of `source`, or the pointer that it stores at `destination`, through casts, offsets,
/// phis, selects and local variables (as unoptimised code needs), but through no other memory.
[[nodiscard]] PointerFlow followPointer(const llvm::Instruction &source,
                                        const llvm::Value *destination = nullptr);

} // namespace irscope
