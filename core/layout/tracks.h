/// Assigns tracks (y coordinates) to the horizontal edge segments between two rows, so that none overlap.
#pragma once

#include "layout/position_solver.h"

#include <map>
#include <vector>

namespace irscope::layout {

/// Each line goes as high as it can while staying below the earlier ones that it overlaps.
class Tracks {
public:
    explicit Tracks(double top);

    /// Adds a horizontal line over the x range `span`. Returns its y.
    double add(Range span);
    /// Returns the y of the lowest line, or one track above the top if there is none.
    [[nodiscard]] double bottom() const { return lowest; }

private:
    std::map<double, double> free; ///< From each x to the next, the highest y that is free.
    double lowest;
};

/// A horizontal line that collects lanes from above and leads them to one vertical segment, at x = `drop`.
struct Bar {
    std::vector<int> bundles;
    std::vector<double> lanes; ///< Ascending.
    double drop = 0;

    [[nodiscard]] Range span() const { return {std::min(lanes.front(), drop), std::max(lanes.back(), drop)}; }
};

/// Returns the bars' indices in an order for `Tracks` that causes few crossings.
[[nodiscard]] std::vector<int> stackingOrder(const std::vector<Bar> &bars);

} // namespace irscope::layout
