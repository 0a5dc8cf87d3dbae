/// The tooltips for the code in the Diff tab.
#pragma once

#include "analysis/diff/rows.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

namespace irscope {

/// Returns the plain text for a column of a cell of `shown`: a value's or metadata node's definition, a full
/// name, or an explanation. It is empty if there is nothing to say.
[[nodiscard]] QString codeTooltip(const Cell &cell, int column, const Comparison &shown,
                                  const Selection &selection, const Appearance &appearance);

} // namespace irscope
