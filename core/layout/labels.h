/// Measures the space that blocks and edge labels need, and positions the labels within each edge bundle.
#pragma once

#include "layout/ordering.h"
#include "layout/position_solver.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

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

[[nodiscard]] Extents measure(const Graph &graph, const Rows &rows, const RowOrder &order);

/// Returns how far from the centre of a vertex's top or bottom side an edge may attach.
[[nodiscard]] double portReach(const Extents &extents, const Rows &rows, int vertex);

} // namespace irscope::layout
