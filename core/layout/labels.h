/// The room that blocks and their edges' labels take, and where the labels go.
#pragma once

#include "layout/ordering.h"
#include "layout/position_solver.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

struct Extents {
    struct VertexExtent {
        Size size;
        /// The wires leave along a shared bar, and their labels stand where they drop from it. Otherwise
        /// there are at most two, with labels directly under the block: the last one's on its right,
        /// another's on its left.
        bool fansOut = false;
    };
    struct BundleExtent {
        Size labels; ///< Of all its labels together.
        Range port;  ///< Where it may leave its source, from the source's middle.
    };

    std::vector<VertexExtent> vertices;
    std::vector<BundleExtent> bundles;
    std::vector<Rect> labels; ///< Per edge, within the labels of its wire.
};

[[nodiscard]] Extents measure(const Graph &graph, const Rows &rows, const RowOrder &order);

/// How far from the middle of a vertex's top or bottom an edge may end.
[[nodiscard]] double portReach(const Extents &extents, const Rows &rows, int vertex);

} // namespace irscope::layout
