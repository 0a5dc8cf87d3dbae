/// What a linear order of blocks means for branches and loops.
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
        int lane =
            0; ///< Arcs that overlap have different lanes, the shorter the lower. A fall-through needs none.
    };

    /// A stretch of neighbouring blocks of one loop. A loop that is split has several.
    struct Bracket {
        int first = 0;
        int last = 0;
        int depth = 1;
        int header = 0;
        bool opens = true; ///< It is the loop's first stretch.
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

/// The order is that of the graph's nodes.
[[nodiscard]] BlockOrder analyseOrder(const Graph &graph);

} // namespace irscope
