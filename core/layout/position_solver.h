/// Solves minimum-distance constraints on a line. Fixes positions one by one, leaving room for the rest.
#pragma once

#include "layout/traversal.h"

#include <algorithm>
#include <array>
#include <vector>

namespace irscope::layout {

struct Range {
    double low = 0;
    double high = 0;

    [[nodiscard]] bool empty() const { return low > high; }
    [[nodiscard]] bool contains(double x) const { return low <= x && x <= high; }
    [[nodiscard]] double middle() const { return (low + high) / 2; }
    [[nodiscard]] double nearest(double x) const { return std::max(low, std::min(x, high)); }
    [[nodiscard]] Range operator&(const Range &other) const {
        return {std::max(low, other.low), std::min(high, other.high)};
    }
};

struct Separation {
    int left = 0;
    int right = 0;
    double distance = 0;
};

class PositionSolver {
public:
    /// The separations must not form a cycle.
    PositionSolver(int count, std::vector<Separation> separations);

    /// Returns the range that is still allowed for a position; infinite on a side where nothing is fixed.
    [[nodiscard]] Range range(int position);
    /// Fixes a position as near to `preferred` as allowed, unless it is already fixed.
    void fix(int position, double preferred);
    [[nodiscard]] double operator[](int position) const { return sides[0].limit[position]; }

private:
    /// The bounds from one side; the right side has all signs reversed. They are computed lazily, so that
    /// fixing from the middle outwards does not visit the outer positions repeatedly.
    struct Side {
        int Separation::*source = nullptr;
        AdjacencyLists separations; ///< Per position, the constraints that bound it from this side.
        std::vector<double> limit;
        std::vector<bool> stale; ///< Every position that a stale position bounds is also stale, or fixed.
    };

    double limit(Side &side, int position);
    void invalidate(Side &side, const Side &opposite, int position);

    std::vector<Separation> separations;
    std::array<Side, 2> sides;
    std::vector<bool> fixed;
    std::vector<int> stack;
};

} // namespace irscope::layout
