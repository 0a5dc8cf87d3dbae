#include "faults.h"

#include "layout/loops.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace irscope::test {
namespace {

constexpr double rounding = 1e-6;

std::string about(const char *what, size_t one) {
    return std::string(what) + ": " + std::to_string(one);
}

std::string about(const char *what, size_t one, size_t other) {
    return about(what, one) + " and " + std::to_string(other);
}

Rect grown(const Rect &rect, double by) {
    return {rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

/// Touching is not overlapping, but a line within a rectangle is.
bool overlap(const Rect &a, const Rect &b) {
    return a.x + rounding < b.x + b.width && b.x + rounding < a.x + a.width &&
           a.y + rounding < b.y + b.height && b.y + rounding < a.y + a.height;
}

bool holds(const Rect &outer, const Rect &inner) {
    const Rect room = grown(outer, rounding);
    return room.x <= inner.x && room.y <= inner.y && inner.right() <= room.right() &&
           inner.bottom() <= room.bottom();
}

Rect between(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
}

bool onBorder(const Rect &rect, Point point) {
    return holds(rect, between(point, point)) && !overlap(rect, between(point, point));
}

Rect picture(const Geometry &geometry) {
    return {0, 0, geometry.size.width, geometry.size.height};
}

struct Line {
    size_t edge;
    Rect rect;
};

std::vector<Line> lines(const Geometry &geometry) {
    std::vector<Line> result;
    for (size_t edge = 0; edge < geometry.edges.size(); ++edge) {
        const std::vector<Point> &points = geometry.edges[edge].points;
        for (size_t at = 1; at < points.size(); ++at)
            result.push_back({edge, between(points[at - 1], points[at])});
    }
    return result;
}

bool has(const CfgLoop &loop, int node) {
    return std::ranges::binary_search(loop.nodes, node);
}

} // namespace

std::string blockFault(const Graph &graph, const Geometry &geometry) {
    if (geometry.nodes.size() != graph.nodes.size())
        return "wrong number of blocks";
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
        const Rect &box = geometry.nodes[node];
        if (Size{box.width, box.height} != graph.nodes[node])
            return about("block resized", node);
        if (!holds(picture(geometry), box))
            return about("block outside the picture", node);
        for (size_t other = 0; other < node; ++other)
            if (overlap(grown(box, 8), geometry.nodes[other]))
                return about("blocks overlap", node, other);
    }
    return {};
}

std::string routeFault(const Graph &graph, const Geometry &geometry) {
    if (geometry.edges.size() != graph.edges.size())
        return "wrong number of routes";
    const LoopForest forest = findLoops(graph);
    for (size_t edge = 0; edge < graph.edges.size(); ++edge) {
        const Graph::Edge &ends = graph.edges[edge];
        const Geometry::Route &route = geometry.edges[edge];
        if (route.curved || route.points.size() < 2 ||
            !onBorder(geometry.nodes[ends.from], route.points.front()) ||
            !onBorder(geometry.nodes[ends.to], route.points.back()))
            return about("route does not join its blocks", edge);
        const auto closes = [&](const CfgLoop &loop) {
            return loop.header == ends.to && has(loop, ends.from);
        };
        if (route.back != std::ranges::any_of(forest.loops, closes))
            return about("wrong back flag", edge);
        if (route.back == std::ranges::is_sorted(route.points, {}, &Point::y))
            return about("route runs the wrong way", edge);
    }
    for (const auto &[edge, rect] : lines(geometry)) {
        if ((rect.width == 0) == (rect.height == 0))
            return about("slanted or empty line", edge);
        if (!holds(picture(geometry), rect))
            return about("route outside the picture", edge);
        for (size_t node = 0; node < graph.nodes.size(); ++node) {
            const bool isEnd =
                std::cmp_equal(node, graph.edges[edge].from) || std::cmp_equal(node, graph.edges[edge].to);
            if (overlap(rect, isEnd ? geometry.nodes[node] : grown(geometry.nodes[node], 4)))
                return about("edge through block", edge, node);
        }
    }
    return {};
}

std::string trunkFault(const Graph &graph, const Geometry &geometry) {
    const std::vector<Line> all = lines(geometry);
    for (auto one = all.begin(); one != all.end(); ++one) {
        const Graph::Edge &edge = graph.edges[one->edge];
        const Rect near = grown(one->rect, 3);
        for (auto other = all.begin(); other != one; ++other)
            if ((one->rect.width == 0) == (other->rect.width == 0) && overlap(near, other->rect) &&
                edge.from != graph.edges[other->edge].from && edge.to != graph.edges[other->edge].to)
                return about("edges run along each other", one->edge, other->edge);
    }
    return {};
}

std::string regionFault(const Graph &graph, const Geometry &geometry) {
    const std::vector<CfgLoop> loops = findLoops(graph).loops;
    if (geometry.regions.size() != loops.size())
        return "wrong number of regions";
    for (size_t at = 0; at < loops.size(); ++at) {
        const CfgLoop &loop = loops[at];
        const Geometry::Region &region = geometry.regions[at];
        if (region.header != loop.header || region.depth != loop.depth ||
            !holds(picture(geometry), region.bounds))
            return about("wrong region", at);
        for (int node = 0; node < std::ssize(graph.nodes); ++node) {
            const Rect padded = grown(geometry.nodes[node], 4);
            if (has(loop, node) ? !holds(region.bounds, padded) : overlap(region.bounds, padded))
                return about("block on the wrong side of a region", at, node);
        }
        for (size_t earlier = 0; earlier < at; ++earlier) {
            const Rect &bounds = geometry.regions[earlier].bounds;
            const Rect padded = grown(region.bounds, 4);
            if (has(loops[earlier], loop.header) ? !holds(bounds, padded) : overlap(bounds, padded))
                return about("regions do not nest", at, earlier);
        }
        for (size_t edge = 0; edge < graph.edges.size(); ++edge) {
            const Graph::Edge &ends = graph.edges[edge];
            const Geometry::Route &route = geometry.edges[edge];
            if (!has(loop, ends.from))
                continue;
            const auto isInside = [&](Point point) { return holds(region.bounds, between(point, point)); };
            if (has(loop, ends.to) && !route.back && !std::ranges::all_of(route.points, isInside))
                return about("edge strays from its region", at, edge);
            if (!has(loop, ends.to) && !route.back && geometry.nodes[ends.to].y <= region.bounds.bottom())
                return about("exit is not below its region", at, edge);
        }
    }
    return {};
}

std::string labelFault(const Graph &graph, const Geometry &geometry) {
    const std::vector<Line> all = lines(geometry);
    for (size_t edge = 0; edge < graph.edges.size(); ++edge) {
        const Geometry::Route &route = geometry.edges[edge];
        const Rect &label = route.label;
        if (Size{label.width, label.height} != graph.edges[edge].label)
            return about("label resized", edge);
        if (label.width == 0)
            continue;
        if (!holds(picture(geometry), label))
            return about("label outside the picture", edge);
        for (size_t node = 0; node < graph.nodes.size(); ++node)
            if (overlap(label, geometry.nodes[node]))
                return about("label covers block", edge, node);
        for (const Line &line : all)
            if (overlap(label, line.rect))
                return about("label covers edge", edge, line.edge);

        // The labels of parallel edges form one group, and the group's first column is by the line.
        double reach = 4;
        for (size_t other = 0; other < edge; ++other) {
            if (overlap(label, geometry.edges[other].label))
                return about("labels overlap", edge, other);
            if (geometry.edges[other].points == route.points)
                reach += graph.edges[other].label.width + 4;
        }
        const auto isBeside = [&](size_t drop) {
            return drop + 1 < route.points.size() &&
                   overlap(grown(label, reach), between(route.points[drop], route.points[drop + 1]));
        };
        if (!isBeside(0) && !isBeside(2))
            return about("label is far from the start of its edge", edge);
    }
    return {};
}

std::string anyFault(const Graph &graph, const Geometry &geometry) {
    for (const auto check : {blockFault, routeFault, trunkFault, regionFault, labelFault})
        if (std::string fault = check(graph, geometry); !fault.empty())
            return fault;
    return {};
}

int crossingCount(const Geometry &geometry) {
    const std::vector<Line> all = lines(geometry);
    std::set<std::pair<double, double>> points;
    for (const Line &upright : all)
        for (const Line &level : all)
            if (upright.rect.width == 0 && level.rect.height == 0 && overlap(upright.rect, level.rect))
                points.emplace(upright.rect.x, level.rect.y);
    return static_cast<int>(points.size());
}

} // namespace irscope::test
