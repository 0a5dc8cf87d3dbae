/// Gives every item its x: the main spine straight, and all else as close to where it branches off as fits.
#pragma once

#include "layout/chains.h"
#include "layout/labels.h"
#include "layout/ordering.h"
#include "layout/rows.h"

#include <vector>

namespace irscope::layout {

/// Per item, the x of its middle, in whole pixels. The picture's left margin is included.
[[nodiscard]] std::vector<double> assignX(const Rows &rows, const RowOrder &order,
                                          const std::vector<VerticalChain> &chains, const Extents &extents);

} // namespace irscope::layout
