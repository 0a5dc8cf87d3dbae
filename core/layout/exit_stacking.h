/// Finds the rows that a loop's many short exits would make too wide.
#pragma once

#include "layout/dominance_info.h"
#include "layout/ordering.h"
#include "layout/rows.h"

#include <utility>
#include <vector>

namespace irscope::layout {

/// Pairs of vertices in one row, of which the second had better go below the first. Taken from left to right,
/// such exits form one column, with their lanes on its right and their ways onward on its left.
[[nodiscard]] std::vector<std::pair<int, int>>
findExitsToStack(const Rows &rows, const DominanceInfo &dominanceInfo, const RowOrder &order);

} // namespace irscope::layout
