/// The loops of a control-flow graph and how they nest, irreducible ones included.
#pragma once

#include "model/geometry.h"

#include <vector>

namespace irscope {

struct CfgLoop {
    /// Of an irreducible loop, the node that a depth-first walk in slot order meets first. That node may head
    /// a natural loop as well, which is then a child of the irreducible one.
    int header = 0;
    int parent = -1; ///< An index into the forest's loops; -1 at the top level.
    int depth = 1;
    /// False for a natural loop. Cycles among unreachable nodes are never natural loops.
    bool irreducible = false;
    std::vector<int> nodes; ///< Ascending, with those of nested loops.
};

struct LoopForest {
    std::vector<CfgLoop> loops; ///< Outer before inner.
    std::vector<int> innermost; ///< Per node, an index into `loops`; -1 for none.
};

/// Every cycle of the graph lies within one of the loops found.
[[nodiscard]] LoopForest findLoops(const Graph &graph);

} // namespace irscope
