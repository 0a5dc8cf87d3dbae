#include "layout_measures.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace irscope::workbench {
namespace {

struct Segment {
    Point top;
    Point bottom;
    size_t edge;
};

std::vector<Point> polyline(const Geometry::Route &route) {
    if (!route.curved || route.points.empty())
        return route.points;
    constexpr int pieces = 8;
    std::vector<Point> points{route.points.front()};
    for (auto p = route.points.begin(); route.points.end() - p > 3; p += 3) {
        for (int piece = 1; piece <= pieces; ++piece) {
            const double t = static_cast<double>(piece) / pieces;
            const double s = 1 - t;
            const auto blend = [&](double Point::*axis) {
                return s * s * s * p[0].*axis + 3 * s * t * (s * p[1].*axis + t * p[2].*axis) +
                       t * t * t * p[3].*axis;
            };
            points.push_back({blend(&Point::x), blend(&Point::y)});
        }
    }
    return points;
}

/// Its sign tells on which side of a segment a point lies.
double side(const Segment &line, Point point) {
    return (line.bottom.x - line.top.x) * (point.y - line.top.y) -
           (line.bottom.y - line.top.y) * (point.x - line.top.x);
}

double median(std::vector<Point> points, double Point::*axis) {
    const auto middle = points.begin() + std::ssize(points) / 2;
    std::ranges::nth_element(points, middle, {}, axis);
    return (*middle).*axis;
}

} // namespace

Crossings countCrossings(const Geometry &geometry) {
    std::vector<Segment> segments;
    for (size_t edge = 0; edge < geometry.edges.size(); ++edge) {
        const std::vector<Point> points = polyline(geometry.edges[edge]);
        for (size_t at = 1; at < points.size(); ++at) {
            const auto [top, bottom] = std::ranges::minmax(points[at - 1], points[at], {}, &Point::y);
            segments.push_back({top, bottom, edge});
        }
    }
    std::ranges::sort(segments, {}, [](const Segment &segment) { return segment.top.y; });

    Crossings result;
    std::set<std::pair<long, long>> places;
    for (auto one = segments.begin(); one != segments.end(); ++one) {
        for (auto other = one + 1; other != segments.end() && other->top.y <= one->bottom.y; ++other) {
            const double above = side(*other, one->top);
            const double below = side(*other, one->bottom);
            if (one->edge == other->edge || above * below >= 0 ||
                side(*one, other->top) * side(*one, other->bottom) >= 0)
                continue;
            const double t = above / (above - below);
            places.emplace(std::lround(std::lerp(one->top.x, one->bottom.x, t)),
                           std::lround(std::lerp(one->top.y, one->bottom.y, t)));
            ++result.pairs;
        }
    }
    result.points = std::ssize(places);
    return result;
}

Movement measureMovement(const Snapshot &before, const Geometry &from, const Snapshot &after,
                         const Geometry &to) {
    std::vector<std::pair<Rect, Rect>> boxes;
    std::vector<Point> shifts;
    for (size_t node = 0; node < before.blockIds.size(); ++node) {
        const auto found = std::ranges::find(after.blockIds, before.blockIds[node]);
        if (found == after.blockIds.end())
            continue;
        const auto &[was, is] =
            boxes.emplace_back(from.nodes[node], to.nodes[found - after.blockIds.begin()]);
        shifts.push_back({is.x + is.width / 2 - was.x - was.width / 2, is.y - was.y});
    }
    if (boxes.empty())
        return {};

    Movement result{.blocks = std::ssize(boxes)};
    const Point common{median(shifts, &Point::x), median(shifts, &Point::y)};
    for (const Point &shift : shifts)
        result.distance += std::hypot(shift.x - common.x, shift.y - common.y);
    for (const auto &[oneWas, oneIs] : boxes)
        for (const auto &[otherWas, otherIs] : boxes)
            if ((oneWas.right() <= otherWas.x && otherIs.right() <= oneIs.x) ||
                (oneWas.bottom() <= otherWas.y && otherIs.bottom() <= oneIs.y))
                ++result.swaps;
    return result;
}

} // namespace irscope::workbench
