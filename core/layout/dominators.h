/// The dominator tree of a control-flow graph.
#pragma once

#include "model/geometry.h"

#include <vector>

namespace irscope {

/// Returns each node's immediate dominator; -1 for the entry and for unreachable nodes.
[[nodiscard]] std::vector<int> immediateDominators(const Graph &graph);

} // namespace irscope
