/// The loops of a control-flow graph and how they nest, irreducible ones included.
#pragma once

#include "model/geometry.h"

#include <vector>

namespace irscope {

struct CfgLoop {
    /// For an irreducible loop, the first node that a depth-first search in slot order reaches. That node may
    /// also be the header of a natural loop, which is then a child of the irreducible loop.
    int header = 0;
    int parent = -1; ///< An index into the forest's loops; -1 at the top level.
    int depth = 1;
    /// False for a natural loop. Cycles among unreachable nodes are never natural loops.
    bool irreducible = false;
    std::vector<int> nodes; ///< Sorted; includes the nodes of nested loops.
};

struct LoopForest {
    std::vector<CfgLoop> loops; ///< Outer before inner.
    std::vector<int> innermost; ///< Per node, an index into `loops`; -1 for none.
};

/// Every cycle of the graph lies within one of the loops found.
[[nodiscard]] LoopForest findLoops(const Graph &graph);

} // namespace irscope
