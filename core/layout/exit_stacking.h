/// Finds the short loop exits that should be stacked vertically, because one row of them would be too wide.
#pragma once

#include "layout/dominance_info.h"
#include "layout/ordering.h"
#include "layout/rows.h"

#include <utility>
#include <vector>

namespace irscope::layout {

/// Returns pairs of vertices in one row, of which the second should go below the first. From left to right,
/// such exits form one column, with incoming lanes on its right and outgoing edges on its left.
[[nodiscard]] std::vector<std::pair<int, int>>
findExitsToStack(const Rows &rows, const DominanceInfo &dominanceInfo, const RowOrder &order);

} // namespace irscope::layout
