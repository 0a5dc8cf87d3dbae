/// Shrinks a large control-flow graph by collapsing groups of blocks into single nodes.
#pragma once

#include "analysis/cfg/cfg_diff.h"

namespace irscope {

struct BlockGroup {
    std::string name;
    std::vector<int> blocks; ///< The group takes the id of its first block.
};

/// Collapses each group into one block and drops its inner edges. A block in several groups joins the first.
[[nodiscard]] CfgDiff contract(const CfgDiff &cfg, const std::vector<BlockGroup> &groups);

/// Returns the connected groups of blocks that are neither changed nor next to a change; none if all is same.
[[nodiscard]] std::vector<BlockGroup> farFromChanges(const CfgDiff &cfg);

} // namespace irscope
