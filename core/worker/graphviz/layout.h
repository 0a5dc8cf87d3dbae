/// Lays a graph out with Graphviz's dot.
#pragma once

#include "base/result.h"
#include "model/geometry.h"

namespace irscope {

/// Graphviz sees only sizes and numbers, never text from a module.
[[nodiscard]] Result<Geometry> layOutWithDot(const Graph &graph);

} // namespace irscope
