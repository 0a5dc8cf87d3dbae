/// The layout's first stage: gives each block a row, so that every edge runs downwards or closes a loop.
#pragma once

#include "layout/traversal.h"
#include "model/geometry.h"

#include <vector>

namespace irscope::layout {

/// A block, or a gate: the point in a loop's top row through which edges reach a block other than the header.
struct Vertex {
    int node = -1; ///< In the graph; -1 for a gate.
    int row = 0;
    int loop = -1;  ///< The innermost one round it.
    int heads = -1; ///< The outermost loop of which it is the header.
};

/// All edges from one vertex to another. A wire runs down in one straight lane, which starts under the row of
/// its source. A back wire runs down to the foot of its loop, and from there up the loop's left side.
struct EdgeBundle {
    int from = 0;
    int to = 0;
    int closes = -1; ///< For a back wire, its loop.
};

/// A loop's region.
struct LoopRegion {
    int header = 0; ///< A vertex.
    int parent = -1;
    int depth = 1;
    int lastRow = 0;
};

/// Blocks come first among the vertices, in depth-first order, so nothing here follows the graph's numbering.
struct Rows {
    std::vector<Vertex> vertices;
    std::vector<EdgeBundle> bundles;
    std::vector<LoopRegion> frames; ///< Parallel to the graph's loops.
    AdjacencyLists outgoing;        ///< Per vertex its wires, in slot order.
    AdjacencyLists incoming;        ///< Per vertex its wires, without back wires.
    AdjacencyLists edges;           ///< Per wire, the graph's edges that start with it.
    AdjacencyLists inRow;           ///< Per row its vertices.
    AdjacencyLists endingIn;        ///< Per row, the frames whose last row it is, inner before outer.

    /// What takes up room in a row is an item, and has one number for all kinds: vertices, the lanes of
    /// wires, the two sides of frames, and axes. An axis is an unseen line below a vertex that keeps its two
    /// arms apart.
    enum class Kind { Vertex, Lane, LeftSide, RightSide, Axis };
    [[nodiscard]] int lane(int bundle) const { return static_cast<int>(vertices.size()) + bundle; }
    [[nodiscard]] int leftSide(int frame) const { return lane(static_cast<int>(bundles.size())) + frame; }
    [[nodiscard]] int rightSide(int frame) const { return leftSide(static_cast<int>(frames.size())) + frame; }
    [[nodiscard]] int axis(int vertex) const { return rightSide(static_cast<int>(frames.size())) + vertex; }
    [[nodiscard]] int itemCount() const { return axis(static_cast<int>(vertices.size())); }
    [[nodiscard]] Kind kind(int item) const {
        if (item < leftSide(0))
            return item < lane(0) ? Kind::Vertex : Kind::Lane;
        if (item < axis(0))
            return item < rightSide(0) ? Kind::LeftSide : Kind::RightSide;
        return Kind::Axis;
    }

    /// Where wires end: a vertex, or after all those the foot of a loop.
    [[nodiscard]] int foot(int frame) const { return static_cast<int>(vertices.size()) + frame; }
    [[nodiscard]] int goal(int bundle) const {
        return bundles[bundle].closes >= 0 ? foot(bundles[bundle].closes) : bundles[bundle].to;
    }
    /// The row above which a goal is met.
    [[nodiscard]] int goalRow(int goal) const {
        return goal < foot(0) ? vertices[goal].row : frames[goal - foot(0)].lastRow + 1;
    }
    /// The outermost loop round a vertex that ends above a row, or -1.
    [[nodiscard]] int outermostAbove(int row, int vertex) const {
        int result = -1;
        for (int loop = vertices[vertex].loop; loop >= 0 && frames[loop].lastRow < row;
             loop = frames[loop].parent)
            result = loop;
        return result;
    }
    /// Whether a row is below the innermost loop round a vertex.
    [[nodiscard]] bool isBelowLoop(int row, int vertex) const {
        return vertices[vertex].loop >= 0 && row > frames[vertices[vertex].loop].lastRow;
    }
    [[nodiscard]] bool exitsLoop(int bundle) const {
        return isBelowLoop(vertices[bundles[bundle].to].row, bundles[bundle].from);
    }
};

/// Puts each block as high as it can be, with a loop below all that enters it and above all that it exits to.
/// Of each pair of vertices in `stacked`, the second goes below the first.
[[nodiscard]] Rows assignRows(const Graph &graph, const std::vector<std::pair<int, int>> &stacked = {});

} // namespace irscope::layout
