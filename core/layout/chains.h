/// Partitions the vertices into chains: sequences of blocks that should be aligned vertically.
#pragma once

#include "layout/dominance_info.h"
#include "layout/ordering.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

struct VerticalChain {
    /// From top to bottom. A chain skips the two arms of a diamond, and goes from a loop's foot to an exit.
    std::vector<int> vertices;
    int branchesFrom = -1; ///< A vertex of an earlier chain, or -1.
};

/// Returns the chains. The first starts at the entry and follows the longest path; the others follow from the
/// middle outwards.
[[nodiscard]] std::vector<VerticalChain> findChains(const Rows &rows, const DominanceInfo &dominanceInfo,
                                                    const RowOrder &order);

} // namespace irscope::layout
