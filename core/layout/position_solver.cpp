#include "layout/position_solver.h"

#include <limits>

namespace irscope::layout {

constexpr double unlimited = -std::numeric_limits<double>::infinity();

PositionSolver::PositionSolver(int count, std::vector<Separation> all)
    : separations(std::move(all)), fixed(count) {
    const auto side = [&](int Separation::*source, int Separation::*limited) {
        const auto limitedBy = [&](int at) { return separations[at].*limited; };
        return Side{source, groupIndices(count, separations.size(), limitedBy), std::vector(count, unlimited),
                    std::vector(count, false)};
    };
    sides = {side(&Separation::left, &Separation::right), side(&Separation::right, &Separation::left)};
}

Range PositionSolver::range(int position) {
    return {limit(sides[0], position), -limit(sides[1], position)};
}

void PositionSolver::fix(int position, double preferred) {
    if (fixed[position])
        return;
    const double x = range(position).nearest(preferred);
    fixed[position] = true;
    if (std::exchange(sides[0].limit[position], x) != x)
        invalidate(sides[0], sides[1], position);
    if (std::exchange(sides[1].limit[position], -x) != -x)
        invalidate(sides[1], sides[0], position);
}

double PositionSolver::limit(Side &side, int position) {
    stack.push_back(position);
    while (!stack.empty()) {
        const int at = stack.back();
        if (side.stale[at]) {
            const size_t height = stack.size();
            double tightest = unlimited;
            for (const int index : side.separations[at]) {
                const int source = separations[index].*side.source;
                if (side.stale[source])
                    stack.push_back(source);
                tightest = std::max(tightest, side.limit[source] + separations[index].distance);
            }
            if (stack.size() > height)
                continue;
            side.limit[at] = tightest;
            side.stale[at] = false;
        }
        stack.pop_back();
    }
    return side.limit[position];
}

void PositionSolver::invalidate(Side &side, const Side &opposite, int position) {
    stack.push_back(position);
    while (!stack.empty()) {
        const int at = stack.back();
        stack.pop_back();
        for (const int index : opposite.separations[at]) {
            const int limited = separations[index].*opposite.source;
            if (!fixed[limited] && !side.stale[limited]) {
                side.stale[limited] = true;
                stack.push_back(limited);
            }
        }
    }
}

} // namespace irscope::layout
