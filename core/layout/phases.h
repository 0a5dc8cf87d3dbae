/// The phases of the layered layout that follow the assignment of rows, in the order in which they run.
#pragma once

#include "layout/dominance_info.h"
#include "layout/position_solver.h"

#include <vector>

namespace irscope::layout {

struct RowOrder {
    /// Two items (see `Rows::Kind`) that are adjacent in some row. These pairs never form a cycle.
    struct Neighbours {
        int left = 0;
        int right = 0;
        bool atLabels = false; ///< True if `left` is a lane that starts here, where its labels are.
    };

    /// Where a lane ends. Adjacent lanes that have the same goal merge into one.
    struct End {
        int row = 0; ///< The lane ends below this row.
        /// The lane, or the left side of a loop region, that this lane merges into; -1 if it reaches its
        /// goal.
        int joins = -1;
    };

    std::vector<Neighbours> neighbours;
    std::vector<int> vertices; ///< Row by row, from left to right.
    AdjacencyLists outgoing;   ///< Per vertex, its outgoing bundles from left to right.
    std::vector<End> ends;     ///< Per bundle.
    std::vector<int> stem;     ///< Per vertex, the incoming bundle whose position it takes, or -1.
    /// Per vertex, true if it is a few lanes to the left of its stem. Other stems never cross.
    std::vector<bool> stepsAside;
};

/// Orders the vertices and edges of each row from left to right, in one top-down sweep that avoids crossings.
[[nodiscard]] RowOrder orderRows(const Rows &rows, const DominanceInfo &dominanceInfo);

struct VerticalChain {
    /// From top to bottom. A chain skips the two arms of a diamond, and goes from a loop's foot to an exit.
    std::vector<int> vertices;
    int branchesFrom = -1; ///< A vertex of an earlier chain, or -1.
};

/// Partitions the vertices into chains: sequences of blocks that should be aligned vertically. The first
/// starts at the entry and follows the longest path; the others follow from the middle outwards.
[[nodiscard]] std::vector<VerticalChain> findChains(const Rows &rows, const DominanceInfo &dominanceInfo,
                                                    const RowOrder &order);

struct Extents {
    struct VertexExtent {
        Size size;
        /// If true, the bundles leave along a shared horizontal bar, with labels where they drop from it.
        /// Otherwise there are at most two, with labels directly under the block: to the right of the last
        /// bundle, and to the left of the other.
        bool fansOut = false;
    };
    struct BundleExtent {
        Size labels; ///< The size of all the bundle's labels together.
        Range port;  ///< The x range where it may leave its source, relative to the source's centre.
    };

    std::vector<VertexExtent> vertices;
    std::vector<BundleExtent> bundles;
    std::vector<Rect> labels; ///< Per edge, relative to the labels of its bundle.
};

/// Measures the space that blocks and edge labels need, and positions the labels within each edge bundle.
[[nodiscard]] Extents measure(const Graph &graph, const Rows &rows, const RowOrder &order);

/// Returns how far from the centre of a vertex's top or bottom side an edge may attach.
[[nodiscard]] double portReach(const Extents &extents, const Rows &rows, int vertex);

/// Assigns x coordinates: the main chain is straight, and other chains stay close to where they branch off.
/// Returns the x of each item's centre, in whole pixels, including the left margin.
[[nodiscard]] std::vector<double> assignX(const Rows &rows, const RowOrder &order,
                                          const std::vector<VerticalChain> &chains, const Extents &extents);

/// The last phase of the layout: assigns y coordinates, routes the edges, and places labels and loop regions.
/// `x` holds the centre of each item.
[[nodiscard]] Geometry route(const Graph &graph, const Rows &rows, const RowOrder &order,
                             const Extents &extents, const std::vector<double> &x);

} // namespace irscope::layout
