#include "passes/block_layout/steps.h"

using namespace llvm;

namespace irscope::block_layout {
namespace {

Order breakBlocksOf(const Block &join) {
    Order found;
    for (const Block *block : join.predecessors) {
        const Block *exit = block->solePredecessor();
        const bool leavesInnerLoop =
            exit && exit->loop && exit->loop != join.loop && (!join.loop || join.loop->contains(exit->ir));
        // Parallel edges are neighbours in the list.
        if (block->loop == join.loop && leavesInnerLoop && (found.empty() || found.back() != block))
            found.push_back(block);
    }
    return found;
}

std::optional<FixUp> obstacle(const Block &join, const Order &breakBlocks) {
    if (join.loop &&
        any_of(join.predecessors, [&](const Block *from) { return !join.loop->contains(from->ir); }))
        return FixUp{FixUp::BreakToHeader, breakBlocks.front(), &join};
    for (const Block *block : breakBlocks) {
        if (block->size > maxBreakBlockSize)
            return FixUp{FixUp::BreakTooBig, block, &join};
        if (block->hasBarrier)
            return FixUp{FixUp::BreakHasBarrier, block, &join};
    }
    return std::nullopt;
}

} // namespace

Order moveBreakBlocks(const Graph &graph, const Order &order, std::vector<FixUp> &fixUps) {
    // Positions are compared between moves, so they are kept like section numbers, which need no renumbering:
    // what is put after 7 becomes 7.-1, and the next 7.-2. A block only moves to a deeper loop, which bounds
    // their length.
    std::vector<SmallVector<int, 2>> positions(graph.blocks().size());
    for (auto [number, block] : enumerate(order))
        positions[block->index] = {static_cast<int>(number)};
    const auto isAbove = [&](const Block *a, const Block *b) {
        return positions[a->index] < positions[b->index];
    };

    int moves = 0;
    for (const Block *join : order) {
        Order breakBlocks = join->predecessors.size() > 1 ? breakBlocksOf(*join) : Order();
        if (breakBlocks.empty())
            continue;
        if (const auto refusal = obstacle(*join, breakBlocks)) {
            fixUps.push_back(*refusal);
            continue;
        }
        std::ranges::sort(breakBlocks, isAbove);
        for (const Block *block : breakBlocks) {
            positions[block->index] = positions[block->solePredecessor()->index];
            positions[block->index].push_back(-++moves);
            fixUps.push_back({FixUp::BreakMoved, block, block->solePredecessor()});
        }
    }
    Order result = order;
    std::ranges::sort(result, isAbove);
    return result;
}

} // namespace irscope::block_layout
