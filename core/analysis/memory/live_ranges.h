/// Where in a control-flow graph a buffer may be live.
#pragma once

#include <span>
#include <utility>
#include <vector>

namespace irscope {

/// Places lie on one axis, on which block n runs from n to n + 1.
struct LiveRange {
    double from = 0;
    double to = 0;
    bool operator==(const LiveRange &) const = default;
};

/// The blocks in their linear order; block 0 is the entry.
struct BlockGraph {
    std::vector<std::vector<int>> successors; ///< One for each successor slot.
    std::vector<std::vector<int>> predecessors;
};

struct LifetimeEvent {
    double at = 0; ///< Strictly inside a block.
    bool isStart = false;
};

struct LivenessQuery {
    /// Ascending. Where one instruction does both, as realloc can, its end comes first.
    std::vector<LifetimeEvent> events;
    bool fromEntry = false;
    /// Edges, as a block and a successor slot, that are taken only if there is no buffer.
    std::vector<std::pair<int, int>> nullEdges;
    /// An end may free another buffer, or this one's from an earlier round of a loop. The buffer then also
    /// counts as live wherever a later end can still be reached.
    bool endsAreUncertain = false;
};

/// All that can be reached from a beginning without passing an end, ascending and with no two touching.
/// What lives from the entry and has no events takes the whole axis, unreachable blocks included.
[[nodiscard]] std::vector<LiveRange> computeLiveRanges(const BlockGraph &links,
                                                       const LivenessQuery &question);

} // namespace irscope
