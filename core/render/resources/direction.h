/// Chooses the direction in which a resource graph fills a pane best.
#pragma once

#include "model/geometry.h"

namespace irscope {

/// Returns true if the graph can be drawn larger in `room` with its edges from left to right than downwards.
/// The sizes are estimated from the nodes' ranks, without a layout.
[[nodiscard]] bool fitsBetterSideways(const Graph &graph, Size room);

} // namespace irscope
