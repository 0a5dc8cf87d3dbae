/// What lies below each vertex: the part of the graph that only it leads to, and where that part ends.
#pragma once

#include "layout/rows.h"

#include <array>
#include <span>
#include <vector>

namespace irscope::layout {

/// A few goals (see `Rows::goal`). Of many, the highest and the lowest are kept: they decide most crossings.
struct Frontier {
    static constexpr int limit = 6;
    std::array<int, limit> goals{};
    int count = 0;

    [[nodiscard]] std::span<const int> all() const { return {goals.data(), static_cast<size_t>(count)}; }
};

/// A vertex's territory is what it dominates, back wires left aside.
struct DomSubtree {
    int size = 1;
    int lastRow =
        0; ///< Of the part that is in the same loop as the vertex, or for a header in the loop round it.
    Frontier frontier; ///< Where wires leave the territory, or the loop that the vertex is in.
    /// The vertex branches to two territories of like height, and is best drawn midway above them. The value
    /// is the last row that has both, or -1.
    int axisEnd = -1;
};

struct DominanceInfo {
    std::vector<DomSubtree> subtrees; ///< Per vertex.
    std::vector<Frontier> joinPoints; ///< Per wire, where it or the arm that it starts meets other wires.
    DepthFirstTree dominance;         ///< Over the vertices, each moved up by one to make way for a root.

    [[nodiscard]] bool dominates(int above, int below) const {
        return dominance.isAncestor(above + 1, below + 1);
    }
};

/// Whether a wire is the only way to its target, and stays in its loop.
[[nodiscard]] bool startsArm(const Rows &rows, int bundle);

[[nodiscard]] DominanceInfo computeDominanceInfo(const Rows &rows);

} // namespace irscope::layout
