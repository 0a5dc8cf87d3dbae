/// Liveness analysis for one buffer: computes its live ranges over a control-flow graph.
#pragma once

#include <utility>
#include <vector>

namespace irscope {

/// An interval on the block axis, on which block n runs from n to n + 1.
struct LiveRange {
    double from = 0;
    double to = 0;
    bool operator==(const LiveRange &) const = default;
};

/// A control-flow graph with blocks numbered in their linear order; block 0 is the entry.
struct BlockGraph {
    std::vector<std::vector<int>> successors; ///< One for each successor slot.
    std::vector<std::vector<int>> predecessors;
};

struct LifetimeEvent {
    double at = 0; ///< Strictly inside a block.
    bool isStart = false;
};

struct LivenessQuery {
    /// Sorted by position. If one instruction both ends and starts a lifetime (realloc), the end comes first.
    std::vector<LifetimeEvent> events;
    bool fromEntry = false;
    /// Edges, as (block, successor slot), that are taken only if the buffer's pointer is null.
    std::vector<std::pair<int, int>> nullEdges;
    /// True if an end may free another buffer, or this buffer from an earlier loop iteration. The buffer then
    /// also counts as live wherever a later end is reachable.
    bool endsAreUncertain = false;
};

/// Returns the ranges reachable from a lifetime start without passing an end, sorted and never touching. A
/// buffer that is live from the entry and has no events covers the whole axis, even unreachable blocks.
[[nodiscard]] std::vector<LiveRange> computeLiveRanges(const BlockGraph &links, const LivenessQuery &query);

} // namespace irscope
