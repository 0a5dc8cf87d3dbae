/// The first phase of the layout: assigns each block a row, so that all edges but back edges run downwards.
#pragma once

#include "layout/traversal.h"
#include "model/geometry.h"

#include <vector>

namespace irscope::layout {

/// A block, or a gate: a dummy vertex in a loop's top row, for edges that enter at a non-header block.
struct Vertex {
    int node = -1; ///< The graph's node; -1 for a gate.
    int row = 0;
    int loop = -1;  ///< The innermost loop that contains the vertex.
    int heads = -1; ///< The outermost loop of which it is the header.
};

/// All edges from one vertex to another. A bundle runs down one vertical line, its lane, from under its
/// source's row. A back edge runs down to its loop's foot (bottom border), then up the loop's left side.
struct EdgeBundle {
    int from = 0;
    int to = 0;
    int closes = -1; ///< For a back edge, its loop; else -1.
};

/// The rectangle drawn around a loop.
struct LoopRegion {
    int header = 0; ///< A vertex.
    int parent = -1;
    int depth = 1;
    int lastRow = 0;
};

/// The layered graph. Blocks come first among the vertices, in depth-first order, not in the graph's order.
struct Rows {
    std::vector<Vertex> vertices;
    std::vector<EdgeBundle> bundles;
    std::vector<LoopRegion> regions; ///< Parallel to the graph's loops.
    AdjacencyLists outgoing;         ///< Per vertex, its outgoing bundles in slot order.
    AdjacencyLists incoming;         ///< Per vertex, its incoming bundles without back edges.
    AdjacencyLists edges;            ///< Per bundle, the graph's edges that start with it.
    AdjacencyLists inRow;            ///< Per row, its vertices.
    AdjacencyLists endingIn;         ///< Per row, the loop regions that end in it, inner before outer.

    /// An item is anything that takes space in a row: a vertex, a bundle's lane, a side of a loop region, or
    /// an axis (an invisible line below a vertex that separates its two arms). All items share one numbering.
    enum class Kind { Vertex, Lane, LeftSide, RightSide, Axis };
    [[nodiscard]] int lane(int bundle) const { return static_cast<int>(vertices.size()) + bundle; }
    [[nodiscard]] int leftSide(int region) const { return lane(static_cast<int>(bundles.size())) + region; }
    [[nodiscard]] int rightSide(int region) const {
        return leftSide(static_cast<int>(regions.size())) + region;
    }
    [[nodiscard]] int axis(int vertex) const { return rightSide(static_cast<int>(regions.size())) + vertex; }
    [[nodiscard]] int itemCount() const { return axis(static_cast<int>(vertices.size())); }
    [[nodiscard]] Kind kind(int item) const {
        if (item < leftSide(0))
            return item < lane(0) ? Kind::Vertex : Kind::Lane;
        if (item < axis(0))
            return item < rightSide(0) ? Kind::LeftSide : Kind::RightSide;
        return Kind::Axis;
    }

    /// A goal is where a bundle ends: a vertex, or a loop's foot. Feet are numbered after the vertices.
    [[nodiscard]] int foot(int region) const { return static_cast<int>(vertices.size()) + region; }
    [[nodiscard]] int goal(int bundle) const {
        return bundles[bundle].closes >= 0 ? foot(bundles[bundle].closes) : bundles[bundle].to;
    }
    /// Returns the row just above which a goal is reached.
    [[nodiscard]] int goalRow(int goal) const {
        return goal < foot(0) ? vertices[goal].row : regions[goal - foot(0)].lastRow + 1;
    }
    /// Returns the outermost loop that contains a vertex and ends above a row, or -1.
    [[nodiscard]] int outermostAbove(int row, int vertex) const {
        int result = -1;
        for (int loop = vertices[vertex].loop; loop >= 0 && regions[loop].lastRow < row;
             loop = regions[loop].parent)
            result = loop;
        return result;
    }
    /// Returns true if a row is below the innermost loop that contains a vertex.
    [[nodiscard]] bool isBelowLoop(int row, int vertex) const {
        return vertices[vertex].loop >= 0 && row > regions[vertices[vertex].loop].lastRow;
    }
    [[nodiscard]] bool exitsLoop(int bundle) const {
        return isBelowLoop(vertices[bundles[bundle].to].row, bundles[bundle].from);
    }
};

/// Places each block as high as possible, with a loop below its predecessors and above its exit blocks. For
/// each pair of vertices in `stacked`, the second goes below the first.
[[nodiscard]] Rows assignRows(const Graph &graph, const std::vector<std::pair<int, int>> &stacked = {});

} // namespace irscope::layout
