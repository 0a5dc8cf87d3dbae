/// The CFG that block-layout works on, and its three phases. No phase changes the function.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

#include <vector>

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

/// The summary of a function's CFG that block-layout works on.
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

/// A move that a phase made or declined to make. It is reported as a remark.
struct FixUp {
    enum Kind {
        WriteMoved,      ///< `block` and the `count - 1` blocks that go with it now follow `other`.
        WriteReturns,    ///< The write is in a returning block.
        WriteManyExits,  ///< Several edges lead from the polling loop to `other`.
        WriteNoPath,     ///< The walk back from the write ended at `other`, outside the polling loop.
        BreakMoved,      ///< `block` now follows `other`.
        BreakTooBig,     ///< `block` keeps all break blocks of the join `other` where they are.
        BreakHasBarrier, ///< The same, because `block` has a barrier.
        BreakToHeader,   ///< The join `other` is also entered from outside its loop.
    };
    Kind kind;
    const Block *block = nullptr;
    const Block *other = nullptr;
    const llvm::Instruction *write = nullptr;
    const llvm::Loop *pollingLoop = nullptr;
    size_t count = 1;
};

constexpr unsigned maxBreakBlockSize = 3;

/// Returns the reachable blocks in a reverse post-order in which each loop is contiguous, header first.
[[nodiscard]] Order baseOrder(const Graph &graph, const llvm::DominatorTree &dominators,
                              const llvm::PostDominatorTree &postDominators);

/// Moves each atomic write that a loop polls for up to that loop's exit. `base` must be the base order.
[[nodiscard]] Order moveAtomicWrites(const Graph &graph, const llvm::DominatorTree &dominators,
                                     const Order &base, std::vector<FixUp> &fixUps);

/// Moves each small block between a loop's exit and a join up to that exit.
[[nodiscard]] Order moveBreakBlocks(const Graph &graph, const Order &order, std::vector<FixUp> &fixUps);

} // namespace irscope::block_layout
