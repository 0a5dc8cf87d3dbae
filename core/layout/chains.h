/// Splits the vertices into spines: runs of blocks that should stand straight below each other.
#pragma once

#include "layout/dominance_info.h"
#include "layout/ordering.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

struct VerticalChain {
    /// From the top. A spine steps over the two arms of a diamond, and from the foot of a loop to an exit.
    std::vector<int> vertices;
    int branchesFrom = -1; ///< A vertex of an earlier spine, or -1.
};

/// The entry's spine comes first, and follows the longest path. The others follow it from the middle
/// outwards.
[[nodiscard]] std::vector<VerticalChain> findChains(const Rows &rows, const DominanceInfo &dominanceInfo,
                                                    const RowOrder &order);

} // namespace irscope::layout
