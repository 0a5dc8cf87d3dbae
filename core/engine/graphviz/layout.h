/// Lays a graph out with Graphviz's dot.
#pragma once

#include "model/geometry.h"
#include "model/result.h"

namespace irscope {

/// Graphviz sees only sizes and numbers, never text from a module.
[[nodiscard]] Result<Geometry> layOutWithDot(const Graph &graph);

} // namespace irscope
