#include "layout/phases.h"
#include "layout/spacing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <numeric>

namespace irscope::layout {
namespace {

/// Lines on one track stay twice this far apart, or they would look like one line.
constexpr double clearance = 4;

Range padded(Range span) {
    return {span.low - clearance, span.high + clearance};
}

/// Assigns tracks (y coordinates) to the horizontal edge segments between two rows, so that none overlap.
/// Each line goes as high as it can while staying below the earlier ones that it overlaps.
class Tracks {
public:
    explicit Tracks(double top)
        : free{{-std::numeric_limits<double>::infinity(), top}}, lowest(top - spacing::tracks) {}

    /// Adds a horizontal line over the x range `span`. Returns its y.
    double add(Range span) {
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

std::ptrdiff_t crossings(const Bar &upper, const Bar &lower) {
    const Range span = padded(upper.span());
    return std::ranges::upper_bound(lower.lanes, span.high) -
           std::ranges::lower_bound(lower.lanes, span.low) +
           (padded(lower.span()).contains(upper.drop) ? 1 : 0);
}

/// Returns the bars' indices in an order for `Tracks` that causes few crossings.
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

/// Appends a point to a polyline, dropping duplicate and collinear points.
void extend(std::vector<Point> &points, Point next) {
    if (!points.empty() && points.back() == next)
        return;
    if (points.size() >= 2) {
        const Point before = points[points.size() - 2];
        const Point last = points.back();
        if ((before.x == last.x && last.x == next.x) || (before.y == last.y && last.y == next.y))
            points.pop_back();
    }
    points.push_back(next);
}

/// Returns a port's x between a lane and a block's corner, or the lane's x if there is no room.
double beside(double lane, double corner) {
    return std::abs(lane - corner) < 2 * spacing::lanes ? lane : std::floor((lane + corner) / 2);
}

/// Routes the edges row by row. Below each row come, in order: the turns from blocks to their lanes, which
/// never cross; switch labels; the feet of loops; the turns from lanes to the next row; the tops of loops.
class Router {
public:
    Router(const Graph &graph, const Rows &rows, const RowOrder &order, const Extents &extents,
           const std::vector<double> &x)
        : rows(rows), order(order), extents(extents), x(x), paths(rows.bundles.size()),
          boxes(rows.vertices.size()), gatePorts(x.begin(), x.begin() + std::ssize(rows.vertices)) {
        geometry.nodes.resize(graph.nodes.size());
        geometry.edges.resize(graph.edges.size());
        geometry.regions.resize(rows.regions.size());
        const auto footOf = [&](int bundle) {
            return order.ends[bundle].joins < 0 ? rows.bundles[bundle].closes : -1;
        };
        const auto endRowOf = [&](int bundle) { return footOf(bundle) < 0 ? order.ends[bundle].row : -1; };
        atFoot = groupIndices(static_cast<int>(rows.regions.size()), rows.bundles.size(), footOf);
        endingBelow = groupIndices(rows.inRow.count(), rows.bundles.size(), endRowOf);
    }

    Geometry run() && {
        double y = spacing::margin;
        for (int row = 0; row < rows.inRow.count(); ++row) {
            y = placeRow(row, y);
            y = leaveRow(row, y);
            y = placeFanLabels(row, y);
            Tracks tracks(y + spacing::tracks);
            closeRegions(row, tracks);
            endLanes(row, tracks);
            y = tracks.bottom() + spacing::arrow;
        }
        for (int bundle = 0; bundle < std::ssize(rows.bundles); ++bundle)
            for (const int edge : rows.edges[bundle])
                trace(bundle, geometry.edges[edge]);
        geometry.size = {rightmost() + spacing::margin, y};
        return std::move(geometry);
    }

private:
    /// A bundle goes down from `port` to `firstTurn`, across to its lane, down to `lastTurn`, across to
    /// `drop`.
    struct EdgePath {
        double port = 0;
        double firstTurn = 0;
        double lastTurn = 0;
        double drop = 0;
    };

    /// The horizontal segment from a port to a lane, or to all the lanes on one side of a fan-out.
    struct Step {
        double port = 0;
        double lane = 0; ///< The furthest lane.
        std::span<const int> bundles;
    };

    [[nodiscard]] double laneX(int bundle) const { return x[rows.lane(bundle)]; }
    [[nodiscard]] double backEdgeX(int region) const { return x[rows.leftSide(region)] + spacing::region; }

    /// Returns how many loop regions, from this one inwards, start in the same row.
    [[nodiscard]] int regionsAtHeader(int region) const {
        return rows.regions[rows.vertices[rows.regions[region].header].loop].depth -
               rows.regions[region].depth + 1;
    }

    /// Places a row's vertices below `y`. Returns the row's bottom.
    double placeRow(int row, double y) {
        int borders = 0;
        for (const int vertex : rows.inRow[row])
            if (rows.vertices[vertex].heads >= 0)
                borders = std::max(borders, regionsAtHeader(rows.vertices[vertex].heads));
        const double top = y + borders * spacing::region;
        double bottom = top;
        for (const int vertex : rows.inRow[row]) {
            const Size size = extents.vertices[vertex].size;
            boxes[vertex] = {x[vertex] - size.width / 2, top, size.width, size.height};
            bottom = std::max(bottom, boxes[vertex].bottom());
            if (rows.vertices[vertex].node >= 0)
                geometry.nodes[rows.vertices[vertex].node] = boxes[vertex];
        }
        return std::ceil(bottom);
    }

    /// Places a bundle's labels on one side of its line, from `top` downwards. Returns their bottom.
    double placeLabels(int bundle, Point top, bool onLeft) {
        for (const int edge : rows.edges[bundle])
            if (const Rect &label = extents.labels[edge]; label.width > 0)
                geometry.edges[edge].label = {
                    top.x + (onLeft ? -spacing::label - label.right() : spacing::label + label.x),
                    top.y + label.y, label.width, label.height};
        return std::ceil(top.y + extents.bundles[bundle].labels.height);
    }

    /// Splits bundles, given from left to right, by lane: left of, in line with, and right of a vertex.
    [[nodiscard]] std::array<std::span<const int>, 3> splitByLane(int vertex,
                                                                  std::span<const int> bundles) const {
        const double reach = portReach(extents, rows, vertex);
        const auto first =
            std::ranges::find_if(bundles, [&](int bundle) { return laneX(bundle) >= x[vertex] - reach; });
        const auto last =
            std::ranges::find_if(bundles, [&](int bundle) { return laneX(bundle) > x[vertex] + reach; });
        return {std::span(bundles.begin(), first), std::span(first, last), std::span(last, bundles.end())};
    }

    /// Chooses the ports of a fan-out. Bundles whose lanes are under the block drop straight. The bundles on
    /// each side share a port beside these or, if there is no room, branch from the nearest.
    void chooseFanPorts(int vertex, std::vector<Step> &steps) {
        const auto [left, below, right] = splitByLane(vertex, order.outgoing[vertex]);
        for (const int bundle : below)
            paths[bundle].port = laneX(bundle);
        const double reach = portReach(extents, rows, vertex);
        if (!left.empty())
            steps.push_back({below.empty() ? x[vertex] : beside(laneX(below.front()), x[vertex] - reach),
                             laneX(left.front()), left});
        if (!right.empty())
            steps.push_back({below.empty() ? x[vertex] : beside(laneX(below.back()), x[vertex] + reach),
                             laneX(right.back()), right});
    }

    /// Chooses the ports of a vertex with one or two bundles. Returns the bottom of their labels.
    double choosePorts(int vertex, std::vector<Step> &steps) {
        const auto bundles = order.outgoing[vertex];
        const auto range = [&](int bundle) {
            const Range port = extents.bundles[bundle].port;
            return Range{x[vertex] + port.low, x[vertex] + port.high};
        };
        const auto isStraight = [&](int bundle) { return range(bundle).contains(laneX(bundle)); };
        double bottom = 0;
        for (size_t at = 0; at < bundles.size(); ++at) {
            const int bundle = bundles[at];
            const bool isLast = at + 1 == bundles.size();
            double port = rows.vertices[vertex].node < 0 ? gatePorts[vertex] : x[vertex];
            if (isStraight(bundle) && rows.vertices[vertex].node >= 0) {
                port = laneX(bundle);
            } else if (bundles.size() == 2) {
                port = std::floor((port + (isLast ? range(bundle).high : range(bundle).low)) / 2);
                if (isLast)
                    port = std::max(port, paths[bundles[0]].port + spacing::lanes);
                else if (isStraight(bundles[1]))
                    port = std::min(port, laneX(bundles[1]) - spacing::lanes);
            }
            paths[bundle].port = port;
            if (port != laneX(bundle))
                steps.push_back({port, laneX(bundle), bundles.subspan(at, 1)});

            bottom = std::max(bottom, placeLabels(bundle, {port, boxes[vertex].bottom() + 1}, !isLast) +
                                          spacing::label);
        }
        return bottom;
    }

    /// Routes the row's outgoing bundles to their lanes. Returns the y at which all are in their lanes.
    double leaveRow(int row, double bottom) {
        std::vector<Step> steps;
        double top = bottom + spacing::stub;
        for (const int vertex : rows.inRow[row]) {
            if (extents.vertices[vertex].fansOut)
                chooseFanPorts(vertex, steps);
            else
                top = std::max(top, choosePorts(vertex, steps));
            for (const int bundle : order.outgoing[vertex])
                paths[bundle].firstTurn = bottom;
        }
        // Ports and lanes are in the same order, so nothing crosses if the segment further ahead turns first.
        std::ranges::sort(steps, {},
                          [](const Step &step) { return step.lane < step.port ? step.port : -step.port; });
        Tracks leftwards(top);
        Tracks rightwards(top);
        for (const Step &step : steps) {
            const double y = step.lane < step.port ? leftwards.add({step.lane, step.port})
                                                   : rightwards.add({step.port, step.lane});
            for (const int bundle : step.bundles)
                paths[bundle] = {.port = step.port, .firstTurn = y};
        }
        return std::max(leftwards.bottom(), rightwards.bottom());
    }

    double placeFanLabels(int row, double y) {
        double bottom = y;
        for (const int vertex : rows.inRow[row]) {
            if (!extents.vertices[vertex].fansOut)
                continue;
            for (const int bundle : order.outgoing[vertex])
                bottom = std::max(bottom, placeLabels(bundle, {laneX(bundle), y + spacing::label}, false));
        }
        return bottom;
    }

    void closeRegions(int row, Tracks &tracks) {
        for (const int region : rows.endingIn[row]) {
            const Range sides{x[rows.leftSide(region)], x[rows.rightSide(region)]};
            const double turn = tracks.add(sides);
            for (const int bundle : atFoot[region])
                paths[bundle].lastTurn = turn;
            const int header = rows.regions[region].header;
            const double top = boxes[header].y - regionsAtHeader(region) * spacing::region;
            geometry.regions[region] = {
                .bounds = {sides.low, top, sides.high - sides.low, tracks.add(sides) - top},
                .header = rows.vertices[header].node,
                .depth = rows.regions[region].depth};
        }
    }

    /// Returns an x near `preferred` that is not under the end of a lane, where the lines might overlap.
    [[nodiscard]] double freePort(int vertex, double preferred, std::span<const int> ending) const {
        const double aside = std::min(spacing::lanes, extents.vertices[vertex].size.width) / 2;
        const auto other = std::ranges::upper_bound(ending, preferred - aside, {},
                                                    [&](int bundle) { return laneX(bundle); });
        if (other == ending.end() || laneX(*other) >= preferred + aside)
            return preferred;
        return laneX(*other) + (laneX(*other) < preferred ? aside : -aside);
    }

    /// Routes bundles into a vertex. Lanes above it drop straight in. The lanes on each side share a drop
    /// beside these or, if there is no room, merge into the nearest.
    void enter(int vertex, std::span<const int> bundles, std::span<const int> ending,
               std::vector<Bar> &bars) {
        const auto [left, above, right] = splitByLane(vertex, bundles);
        if (above.empty()) {
            gatePorts[vertex] = freePort(vertex, x[vertex], ending);
            addBar(bundles, gatePorts[vertex], bars);
            return;
        }
        for (const int bundle : above) {
            paths[bundle].lastTurn = paths[bundle].firstTurn;
            paths[bundle].drop = laneX(bundle);
        }
        const double reach = portReach(extents, rows, vertex);
        const auto dropBetween = [&](double lane, double corner) {
            const double preferred = beside(lane, corner);
            return preferred == lane ? lane : freePort(vertex, preferred, ending);
        };
        addBar(left, dropBetween(laneX(above.front()), x[vertex] - reach), bars);
        addBar(right, dropBetween(laneX(above.back()), x[vertex] + reach), bars);
    }

    /// Merges bundles into `trunk` with one bar per side: a single bar through it would look like a crossing.
    void join(int trunk, std::span<const int> bundles, std::vector<Bar> &bars) const {
        const double drop =
            rows.kind(trunk) == Rows::Kind::Lane ? x[trunk] : backEdgeX(trunk - rows.leftSide(0));
        const auto right = std::ranges::find_if(bundles, [&](int bundle) { return laneX(bundle) > drop; });
        addBar({bundles.begin(), right}, drop, bars);
        addBar({right, bundles.end()}, drop, bars);
    }

    void addBar(std::span<const int> bundles, double drop, std::vector<Bar> &bars) const {
        if (bundles.empty())
            return;
        Bar &bar = bars.emplace_back(Bar{.bundles = {bundles.begin(), bundles.end()}, .drop = drop});
        for (const int bundle : bundles)
            bar.lanes.push_back(laneX(bundle));
    }

    void endLanes(int row, Tracks &tracks) {
        const std::span<int> ending = endingBelow[row];
        std::ranges::sort(ending, {}, [&](int bundle) { return laneX(bundle); });
        std::map<int, std::vector<int>> byItem;
        for (const int bundle : ending)
            byItem[order.ends[bundle].joins >= 0 ? order.ends[bundle].joins : rows.bundles[bundle].to]
                .push_back(bundle);

        std::vector<Bar> bars;
        for (const auto &[item, bundles] : byItem) {
            if (rows.kind(item) == Rows::Kind::Vertex)
                enter(item, bundles, ending, bars);
            else
                join(item, bundles, bars);
        }
        for (const int bar : stackingOrder(bars)) {
            const double y = tracks.add(bars[bar].span());
            for (const int bundle : bars[bar].bundles) {
                paths[bundle].lastTurn = y;
                paths[bundle].drop = bars[bar].drop;
            }
        }
    }

    /// Appends a bundle's points, following the lanes that it merges into. Returns the last lane's bundle.
    int descend(int bundle, std::vector<Point> &points) const {
        const EdgePath &path = paths[bundle];
        extend(points, {path.port, boxes[rows.bundles[bundle].from].bottom()});
        extend(points, {path.port, path.firstTurn});
        extend(points, {laneX(bundle), path.firstTurn});
        while (order.ends[bundle].joins >= 0 && rows.kind(order.ends[bundle].joins) == Rows::Kind::Lane) {
            extend(points, {laneX(bundle), paths[bundle].lastTurn});
            extend(points, {paths[bundle].drop, paths[bundle].lastTurn});
            bundle = order.ends[bundle].joins - rows.lane(0);
        }
        extend(points, {laneX(bundle), std::max(paths[bundle].lastTurn, points.back().y)});
        return bundle;
    }

    void trace(int bundle, Geometry::Route &route) const {
        std::vector<Point> &points = route.points;
        points.reserve(6);
        if (const int region = rows.bundles[bundle].closes; region >= 0) {
            descend(bundle, points);
            // A back edge enters the header from the side; an outer loop's enters above an inner loop's.
            const Rect &header = boxes[rows.bundles[bundle].to];
            const double y =
                header.y + std::min(header.height / 2, 2 * spacing::corner) / regionsAtHeader(region);
            extend(points, {backEdgeX(region), points.back().y});
            extend(points, {backEdgeX(region), y});
            extend(points, {header.x, y});
            route.back = true;
            return;
        }
        for (;;) {
            const double drop = paths[descend(bundle, points)].drop;
            const int to = rows.bundles[bundle].to;
            extend(points, {drop, points.back().y});
            extend(points, {drop, boxes[to].y});
            if (rows.vertices[to].node >= 0)
                return;
            bundle = rows.outgoing[to].front();
        }
    }

    [[nodiscard]] double rightmost() const {
        double right = std::ranges::max(x);
        for (const Rect &box : boxes)
            right = std::max(right, box.right());
        for (const Geometry::Route &edge : geometry.edges)
            right = std::max(right, edge.label.right());
        return std::ceil(right);
    }

    const Rows &rows;
    const RowOrder &order;
    const Extents &extents;
    const std::vector<double> &x;
    AdjacencyLists endingBelow;    ///< Per row, the bundles whose lanes end there, except at a loop's foot.
    AdjacencyLists atFoot;         ///< Per loop region, the bundles that end at its foot.
    std::vector<EdgePath> paths;   ///< Per bundle.
    std::vector<Rect> boxes;       ///< Per vertex.
    std::vector<double> gatePorts; ///< Per vertex: an edge leaves a gate where it came in.
    Geometry geometry;
};

} // namespace

Geometry route(const Graph &graph, const Rows &rows, const RowOrder &order, const Extents &extents,
               const std::vector<double> &x) {
    return Router(graph, rows, order, extents, x).run();
}

} // namespace irscope::layout
