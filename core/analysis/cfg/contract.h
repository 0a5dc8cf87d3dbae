/// Makes a large control-flow graph smaller by letting one block stand for many.
#pragma once

#include "analysis/cfg/cfg_diff.h"

namespace irscope {

struct BlockGroup {
    std::string name;
    std::vector<int> blocks; ///< The first gives the group its id.
};

/// Each group becomes one block, without the edges inside it. A block that is in several goes to the first.
[[nodiscard]] CfgDiff contract(const CfgDiff &flow, const std::vector<BlockGroup> &groups);

/// The connected stretches of blocks that neither changed nor touch a change. None if nothing changed.
[[nodiscard]] std::vector<BlockGroup> farFromChanges(const CfgDiff &flow);

} // namespace irscope
