/// How tangled a picture is and how much it moves, measured in the same way for any layout.
#pragma once

#include "layout_inputs.h"
#include "model/geometry.h"

namespace irscope::workbench {

struct Crossings {
    long points = 0; ///< As the eye sees them: crossing a shared trunk counts once.
    long pairs = 0;  ///< Once for each edge in the trunk.
};

Crossings countCrossings(const Geometry &geometry);

/// Summed over the blocks that both steps have.
struct Movement {
    long blocks = 0;
    double distance = 0; ///< Of the middles of their tops, less the median shift, which a view scrolls away.
    long swaps = 0; ///< Pairs that were wholly left of or above each other, and are now the other way round.
};

Movement measureMovement(const Snapshot &before, const Geometry &from, const Snapshot &after,
                         const Geometry &to);

} // namespace irscope::workbench
