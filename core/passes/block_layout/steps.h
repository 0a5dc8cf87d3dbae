/// The three phases that compute block-layout's order. None of them changes the function.
#pragma once

#include "passes/block_layout/graph.h"

namespace llvm {
class DominatorTree;
class Instruction;
class PostDominatorTree;
} // namespace llvm

namespace irscope::block_layout {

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
