/// Which buffers may be live at each instruction of a function.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/SparseBitVector.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
} // namespace llvm

namespace irscope::allocations {

using BufferSet = llvm::SparseBitVector<>;

/// The beginning or an end of the life of the buffer with this number.
struct Event {
    unsigned buffer = 0;
    bool begins = false;
};
using Events = llvm::DenseMap<const llvm::Instruction *, Event>;

/// The paths through a function. Clang sends every way out of a scope through one block, and parts them again
/// by a switch on a phi of constants. Those ways are kept apart here, or a `return` that skips a `free` would
/// seem to go round the loop that it leaves.
class Paths {
public:
    explicit Paths(llvm::Function &function);

    /// The blocks that can run, in reverse post-order.
    [[nodiscard]] llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return blocks_; }

    /// Visits the instructions of those blocks, each with the buffers that some path to it leaves live.
    void visit(const Events &events,
               llvm::function_ref<void(llvm::Instruction &, const BufferSet &)> visitor) const;

private:
    /// A block, as entered by some of the paths.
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
