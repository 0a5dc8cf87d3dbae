/// Lays out a control-flow graph in rows, with loops as nested regions and orthogonal edges.
#pragma once

#include "model/geometry.h"

namespace irscope {

/// Accepts any graph whose edges refer to existing nodes. The regions are parallel to
/// `findLoops(graph).loops`. A node's row and its order in the row depend only on the successor slots: not on
/// sizes, and on node numbers only among unreachable nodes.
[[nodiscard]] Geometry layOut(const Graph &graph);

} // namespace irscope
