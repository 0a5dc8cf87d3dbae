/// Chooses which of a layout's regions to shade, so that each loop of the function has one.
#pragma once

#include "analysis/cfg/cfg_diff.h"
#include "model/geometry.h"

namespace irscope {

/// A layout has a region for every cycle. In a merged graph, a rotated loop has both its old and its new
/// cycle, and old and new edges together can form cycles that the function never had. Returns the smallest
/// region around each loop after the change, and around each loop that the change removed.
[[nodiscard]] std::vector<Geometry::Region> shadedRegions(const CfgDiff &cfg, const Geometry &geometry);

} // namespace irscope
