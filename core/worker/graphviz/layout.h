/// Lays a graph out with Graphviz's dot.
#pragma once

#include "base/result.h"
#include "model/geometry.h"

namespace irscope {

/// Returns the positions of nodes and edges. Graphviz sees only sizes and numbers, never a module's text.
[[nodiscard]] Result<Geometry> layOutWithDot(const Graph &graph);

} // namespace irscope
