/// Liveness analysis for buffers: finds which may be live at each instruction of a function.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/SparseBitVector.h>
#include <llvm/IR/Function.h>

#include <vector>

namespace irscope::allocations {

using BufferSet = llvm::SparseBitVector<>;

/// The start or an end of the lifetime of the buffer with this index.
struct Event {
    unsigned buffer = 0;
    bool isStart = false;
};
using Events = llvm::DenseMap<const llvm::Instruction *, Event>;

/// A path-sensitive CFG. Clang routes all exits of a scope through one cleanup block, which ends in a switch
/// on a phi of constants. This graph has a copy of the block for each constant; otherwise a `return` that
/// skips a `free` would seem to continue the loop that it leaves.
class PathGraph {
public:
    explicit PathGraph(llvm::Function &function);

    /// Returns the reachable blocks in reverse post-order.
    [[nodiscard]] llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return blocks_; }

    /// Calls `visitor` for each reachable instruction, with the buffers that may be live before it.
    void visit(const Events &events,
               llvm::function_ref<void(llvm::Instruction &, const BufferSet &)> visitor) const;

private:
    /// One copy of a block, for the paths that agree on a phi's constant.
    struct Node {
        llvm::BasicBlock *block = nullptr;
        llvm::SmallVector<unsigned, 2> successors;
    };

    void order();

    std::vector<Node> nodes_;
    std::vector<unsigned> order_;
    std::vector<llvm::BasicBlock *> blocks_;
};

} // namespace irscope::allocations
