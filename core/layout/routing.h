/// The last phase of the layout: assigns y coordinates, routes the edges, and places labels and loop regions.
#pragma once

#include "layout/labels.h"
#include "layout/ordering.h"
#include "layout/rows.h"
#include "model/geometry.h"

#include <vector>

namespace irscope::layout {

/// `x` holds the centre of each item.
[[nodiscard]] Geometry route(const Graph &graph, const Rows &rows, const RowOrder &order,
                             const Extents &extents, const std::vector<double> &x);

} // namespace irscope::layout
