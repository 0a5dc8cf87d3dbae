/// Decides what is left of what, in one sweep from the top that looks ahead to where each wire is going.
#pragma once

#include "layout/dominance_info.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

struct RowOrder {
    /// Two items that are side by side somewhere. These pairs never form a cycle.
    struct Neighbours {
        int left = 0;
        int right = 0;
        bool atLabels = false; ///< `left` is a lane, and this is where it starts.
    };

    /// How a lane ends. Lanes to one goal that come to be side by side go on as one.
    struct End {
        int row = 0; ///< The lane ends below this row.
        int joins =
            -1; ///< The lane, or the left side of a frame, that it runs into; -1 if it meets its goal.
    };

    std::vector<Neighbours> neighbours;
    std::vector<int> vertices; ///< Row by row, from left to right.
    AdjacencyLists outgoing;   ///< Per vertex its wires, from left to right.
    std::vector<End> ends;     ///< Per wire.
    std::vector<int> stem;     ///< Per vertex, the wire whose place in the order it takes, or -1.
    std::vector<bool>
        stepsAside; ///< Per vertex: it stands a few lanes left of its stem. Other stems never cross.
};

[[nodiscard]] RowOrder orderRows(const Rows &rows, const DominanceInfo &dominanceInfo);

} // namespace irscope::layout
