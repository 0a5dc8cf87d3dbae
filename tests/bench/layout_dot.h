/// Graphviz's `dot` as a yardstick for the layout benchmark.
#pragma once

#include "model/geometry.h"

namespace irscope::workbench {

/// With `dot`'s defaults. Labels are left out, which spares it the room and the crossings that they cost.
/// The routes are grouped by source, and not parallel to the edges.
Geometry layOutWithDot(const Graph &graph);

} // namespace irscope::workbench
