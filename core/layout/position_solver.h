/// Fixes positions on a line one at a time, such that there is always room for those not yet fixed.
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

    /// Where a position can still be; infinite on a side where nothing is fixed.
    [[nodiscard]] Range range(int position);
    /// Fixes a position as near to a wish as it can be, unless it is fixed already.
    void fix(int position, double wish);
    [[nodiscard]] double operator[](int position) const { return sides[0].limit[position]; }

private:
    /// The limits from one side, the right one with all signs reversed. They are worked out only when asked
    /// for, so that fixing from the middle outwards does not go over the outer positions again and again.
    struct Side {
        int Separation::*source = nullptr;
        AdjacencyLists separations; ///< Per position, those that limit it from this side.
        std::vector<double> limit;
        std::vector<bool> stale; ///< Whatever a stale position limits is stale too, or fixed.
    };

    double limit(Side &side, int position);
    void invalidate(Side &side, const Side &opposite, int position);

    std::vector<Separation> separations;
    std::array<Side, 2> sides;
    std::vector<bool> fixed;
    std::vector<int> stack;
};

} // namespace irscope::layout
