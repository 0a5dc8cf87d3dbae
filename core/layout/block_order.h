/// Analyses the linear order of a function's blocks: fall-throughs, forward and backward jumps, split loops.
#pragma once

#include "model/geometry.h"

namespace irscope {

struct BlockOrder {
    /// Branches with the same two ends are one arc.
    struct Arc {
        enum class Kind : unsigned char { FallThrough, Forward, Backward };

        int from = 0;
        int to = 0;
        Kind kind = Kind::Forward;
        /// Overlapping arcs have different lanes, and shorter arcs have lower lanes. Unused for
        /// fall-throughs.
        int lane = 0;
    };

    /// A range of consecutive blocks of one loop. A loop that is not contiguous has several.
    struct Bracket {
        int first = 0;
        int last = 0;
        int depth = 1;
        int header = 0;
        bool opens = true; ///< True for the loop's first range.
        bool closes = true;
    };

    std::vector<Arc> arcs;
    std::vector<Bracket> brackets;
    int lanes = 0;
    int depth = 0;
    int fallThroughs = 0;
    int backwardJumps = 0;
    int splitLoops = 0;
};

/// Analyses the blocks in the order of the graph's nodes.
[[nodiscard]] BlockOrder analyseOrder(const Graph &graph);

} // namespace irscope
