/// Lays out a control-flow graph in rows, with loops as nested regions and orthogonal edges.
#pragma once

#include "model/geometry.h"

namespace irscope {

/// Takes any graph whose edges name existing nodes. The regions run parallel to `findLoops(graph).loops`.
/// Which row a node is in, and its place in that row, follow from the successor slots alone: not from sizes,
/// and from numbering only among unreachable nodes.
[[nodiscard]] Geometry layOut(const Graph &graph);

} // namespace irscope
