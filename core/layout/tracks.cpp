#include "layout/tracks.h"

#include "layout/spacing.h"
#include "layout/traversal.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>

namespace irscope::layout {
namespace {

/// Lines on one track stay twice this far apart, or they would look like one line.
constexpr double clearance = 4;

Range padded(Range span) {
    return {span.low - clearance, span.high + clearance};
}

std::ptrdiff_t crossings(const Bar &upper, const Bar &lower) {
    const Range span = padded(upper.span());
    return std::ranges::upper_bound(lower.lanes, span.high) -
           std::ranges::lower_bound(lower.lanes, span.low) +
           (padded(lower.span()).contains(upper.drop) ? 1 : 0);
}

} // namespace

Tracks::Tracks(double top)
    : free{{-std::numeric_limits<double>::infinity(), top}}, lowest(top - spacing::tracks) {}

double Tracks::add(Range span) {
    const auto split = [&](double x) {
        return free.try_emplace(x, std::prev(free.upper_bound(x))->second).first;
    };
    const auto first = split(padded(span).low);
    const auto last = split(padded(span).high);
    double y = first->second;
    for (auto piece = first; piece != last; ++piece)
        y = std::max(y, piece->second);
    free.erase(std::next(first), last);
    first->second = y + spacing::tracks;
    lowest = std::max(lowest, y);
    return y;
}

std::vector<int> stackingOrder(const std::vector<Bar> &bars) {
    const int count = static_cast<int>(bars.size());
    std::vector<int> byLeft(count);
    std::iota(byLeft.begin(), byLeft.end(), 0);
    std::ranges::sort(byLeft, {}, [&](int bar) { return std::pair(bars[bar].span().low, bar); });

    std::vector<std::pair<int, int>> above; // A bar, and another bar that should be above it.
    for (auto one = byLeft.begin(); one != byLeft.end(); ++one) {
        const double right = bars[*one].span().high + clearance;
        for (auto other = one + 1; other != byLeft.end() && bars[*other].span().low <= right; ++other) {
            const auto gain = crossings(bars[*one], bars[*other]) - crossings(bars[*other], bars[*one]);
            if (gain != 0)
                above.push_back(gain > 0 ? std::pair(*one, *other) : std::pair(*other, *one));
        }
    }

    // Postorder satisfies every constraint that is not part of a cycle.
    const DepthFirstTree walk(AdjacencyLists(count, above));
    std::vector<int> result = walk.preorder;
    std::ranges::sort(result, {}, [&](int bar) { return std::pair(walk.last[bar], -walk.number[bar]); });
    return result;
}

} // namespace irscope::layout
