/// Orders the vertices and edges of each row from left to right, in one top-down sweep that avoids crossings.
#pragma once

#include "layout/dominance_info.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

struct RowOrder {
    /// Two items (see `Rows::Kind`) that are adjacent in some row. These pairs never form a cycle.
    struct Neighbours {
        int left = 0;
        int right = 0;
        bool atLabels = false; ///< True if `left` is a lane that starts here, where its labels are.
    };

    /// Where a lane ends. Adjacent lanes that have the same goal merge into one.
    struct End {
        int row = 0; ///< The lane ends below this row.
        /// The lane, or the left side of a loop region, that this lane merges into; -1 if it reaches its
        /// goal.
        int joins = -1;
    };

    std::vector<Neighbours> neighbours;
    std::vector<int> vertices; ///< Row by row, from left to right.
    AdjacencyLists outgoing;   ///< Per vertex, its outgoing bundles from left to right.
    std::vector<End> ends;     ///< Per bundle.
    std::vector<int> stem;     ///< Per vertex, the incoming bundle whose position it takes, or -1.
    /// Per vertex, true if it is a few lanes to the left of its stem. Other stems never cross.
    std::vector<bool> stepsAside;
};

[[nodiscard]] RowOrder orderRows(const Rows &rows, const DominanceInfo &dominanceInfo);

} // namespace irscope::layout
