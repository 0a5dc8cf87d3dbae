/// The dominator subtree and dominance frontier of each vertex, which the layout uses to avoid crossings.
#pragma once

#include "layout/rows.h"

#include <array>
#include <span>
#include <vector>

namespace irscope::layout {

/// A bounded set of goals (see `Rows::goal`). It keeps the highest and lowest, which decide most crossings.
struct Frontier {
    static constexpr int limit = 6;
    std::array<int, limit> goals{};
    int count = 0;

    [[nodiscard]] std::span<const int> all() const { return {goals.data(), static_cast<size_t>(count)}; }
};

/// The vertices that one vertex dominates, ignoring back edges.
struct DomSubtree {
    int size = 1;
    /// The last row of the subtree within the vertex's loop or, for a loop header, within the parent loop.
    int lastRow = 0;
    Frontier frontier; ///< The goals of the edges that leave the subtree or the vertex's loop.
    /// If the vertex branches to two subtrees of similar height, and so is best centred above them: the last
    /// row that contains both. Otherwise -1.
    int axisEnd = -1;
};

struct DominanceInfo {
    std::vector<DomSubtree> subtrees; ///< Per vertex.
    std::vector<Frontier> joinPoints; ///< Per bundle, the join points that it or its branch arm reaches.
    DepthFirstTree dominance; ///< The dominator tree. Vertex v is node v + 1; node 0 is a virtual root.

    [[nodiscard]] bool dominates(int above, int below) const {
        return dominance.isAncestor(above + 1, below + 1);
    }
};

/// Returns true if a bundle starts a branch arm: it is the only way to its target, and stays in its loop.
[[nodiscard]] bool startsArm(const Rows &rows, int bundle);

[[nodiscard]] DominanceInfo computeDominanceInfo(const Rows &rows);

} // namespace irscope::layout
