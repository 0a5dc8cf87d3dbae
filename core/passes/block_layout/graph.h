/// The summary of a function's CFG that block-layout works on.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace llvm {
class BasicBlock;
class CallBase;
class Function;
class Loop;
class LoopInfo;
} // namespace llvm

namespace irscope::block_layout {

/// A block with its edges. Two edges between the same blocks are listed twice.
struct Block {
    llvm::BasicBlock *ir = nullptr;
    unsigned index = 0;                               ///< Its position in the input.
    llvm::SmallVector<const Block *, 2> successors;   ///< In the terminator's order.
    llvm::SmallVector<const Block *, 2> predecessors; ///< In input order, dead ones included.
    const llvm::Loop *loop = nullptr;                 ///< The innermost loop around it.
    unsigned size = 0;                                ///< Instructions, without pseudo probes.
    bool hasBarrier = false;
    bool returns = false;

    [[nodiscard]] bool isEmpty() const { return size == 1; }
    [[nodiscard]] const Block *solePredecessor() const {
        return predecessors.size() == 1 ? predecessors.front() : nullptr;
    }
};

using Order = std::vector<const Block *>;

class Graph {
public:
    Graph(llvm::Function &function, const llvm::LoopInfo &loops);
    Graph(const Graph &) = delete;
    Graph &operator=(const Graph &) = delete;

    /// Returns the blocks in input order, so the entry is first.
    [[nodiscard]] llvm::ArrayRef<Block> blocks() const { return blocks_; }
    [[nodiscard]] const Block &of(const llvm::BasicBlock *block) const { return *byIr_.lookup(block); }
    [[nodiscard]] bool hasLoops() const { return hasLoops_; }

    /// Returns the last block that returns, else the last without successors, else null. It should come last.
    [[nodiscard]] const Block *finalBlock() const;

private:
    std::vector<Block> blocks_;
    llvm::DenseMap<const llvm::BasicBlock *, Block *> byIr_;
    bool hasLoops_;
};

/// Returns NAME for a call of Intel's intrinsic `llvm.genx.GenISA.NAME[.suffix]`, and "" for other calls.
[[nodiscard]] llvm::StringRef genIsaName(const llvm::CallBase &call);

} // namespace irscope::block_layout
