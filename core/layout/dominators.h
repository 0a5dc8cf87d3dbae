/// The dominator tree of a control-flow graph.
#pragma once

#include "model/geometry.h"

#include <vector>

namespace irscope {

/// Per node, its immediate dominator; -1 for the entry and for unreachable nodes.
[[nodiscard]] std::vector<int> immediateDominators(const Graph &graph);

} // namespace irscope
