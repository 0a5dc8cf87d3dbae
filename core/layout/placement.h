/// Assigns x coordinates: the main chain is straight, and other chains stay close to where they branch off.
#pragma once

#include "layout/chains.h"
#include "layout/labels.h"
#include "layout/ordering.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

/// Returns the x of each item's centre, in whole pixels, including the left margin.
[[nodiscard]] std::vector<double> assignX(const Rows &rows, const RowOrder &order,
                                          const std::vector<VerticalChain> &chains, const Extents &extents);

} // namespace irscope::layout
