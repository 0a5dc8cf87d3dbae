#include "layout/routing.h"

#include "layout/spacing.h"
#include "layout/tracks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace irscope::layout {
namespace {

/// Adds a corner, leaving out what lies on a straight line.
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

/// A port between a lane and the corner of a block; the lane itself if there is no room.
double beside(double lane, double corner) {
    return std::abs(lane - corner) < 2 * spacing::lanes ? lane : std::floor((lane + corner) / 2);
}

/// Works down the rows. Below each come, in this order: the turns from blocks to their lanes, which never
/// cross; the labels of switches; the feet of loops; the turns from lanes to the next row; and the tops of
/// loops.
class Router {
public:
    Router(const Graph &graph, const Rows &rows, const RowOrder &order, const Extents &extents,
           const std::vector<double> &x)
        : rows(rows), order(order), extents(extents), x(x), courses(rows.bundles.size()),
          boxes(rows.vertices.size()), gatePorts(x.begin(), x.begin() + std::ssize(rows.vertices)) {
        geometry.nodes.resize(graph.nodes.size());
        geometry.edges.resize(graph.edges.size());
        geometry.regions.resize(rows.frames.size());
        std::vector<std::pair<int, int>> ends;
        std::vector<std::pair<int, int>> feet;
        for (int bundle = 0; bundle < std::ssize(rows.bundles); ++bundle) {
            if (rows.bundles[bundle].closes >= 0 && order.ends[bundle].joins < 0)
                feet.emplace_back(rows.bundles[bundle].closes, bundle);
            else
                ends.emplace_back(order.ends[bundle].row, bundle);
        }
        endingBelow = AdjacencyLists(rows.inRow.count(), ends);
        atFoot = AdjacencyLists(static_cast<int>(rows.frames.size()), feet);
    }

    Geometry run() && {
        double y = spacing::margin;
        for (int row = 0; row < rows.inRow.count(); ++row) {
            y = placeRow(row, y);
            y = leaveRow(row, y);
            y = placeFanLabels(row, y);
            Tracks tracks(y + spacing::tracks);
            closeFrames(row, tracks);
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
    /// A wire goes down from `port` to `firstTurn`, across to its lane, down to `lastTurn` and across to
    /// `drop`.
    struct EdgePath {
        double port = 0;
        double firstTurn = 0;
        double lastTurn = 0;
        double drop = 0;
    };

    /// A wire's step from its port to its lane, or the steps of all that leave a fan to one side.
    struct Step {
        double port = 0;
        double lane = 0; ///< The furthest one.
        std::span<const int> bundles;
    };

    [[nodiscard]] double laneX(int bundle) const { return x[rows.lane(bundle)]; }
    [[nodiscard]] double wayBackX(int frame) const { return x[rows.leftSide(frame)] + spacing::region; }

    /// How many frames from this one inwards start in the same row.
    [[nodiscard]] int framesAtHeader(int frame) const {
        return rows.frames[rows.vertices[rows.frames[frame].header].loop].depth - rows.frames[frame].depth +
               1;
    }

    /// Gives the row's bottom.
    double placeRow(int row, double y) {
        int borders = 0;
        for (const int vertex : rows.inRow[row])
            if (rows.vertices[vertex].heads >= 0)
                borders = std::max(borders, framesAtHeader(rows.vertices[vertex].heads));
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

    /// Puts a wire's labels on one side of its line, from `top` downwards. Gives their bottom.
    double placeLabels(int bundle, Point top, bool onLeft) {
        for (const int edge : rows.edges[bundle])
            if (const Rect &label = extents.labels[edge]; label.width > 0)
                geometry.edges[edge].label = {
                    top.x + (onLeft ? -spacing::label - label.right() : spacing::label + label.x),
                    top.y + label.y, label.width, label.height};
        return std::ceil(top.y + extents.bundles[bundle].labels.height);
    }

    /// Splits wires, given from left to right, into those whose lanes are left of, in line with and right of
    /// a vertex.
    [[nodiscard]] std::array<std::span<const int>, 3> sortOut(int vertex,
                                                              std::span<const int> bundles) const {
        const double reach = portReach(extents, rows, vertex);
        const auto first =
            std::ranges::find_if(bundles, [&](int bundle) { return laneX(bundle) >= x[vertex] - reach; });
        const auto last =
            std::ranges::find_if(bundles, [&](int bundle) { return laneX(bundle) > x[vertex] + reach; });
        return {std::span(bundles.begin(), first), std::span(first, last), std::span(last, bundles.end())};
    }

    /// Wires whose lanes are under the block drop straight. Those to either side share a port beside these,
    /// or where there is no room for one branch from the nearest.
    void chooseFanPorts(int vertex, std::vector<Step> &steps) {
        const auto [left, below, right] = sortOut(vertex, order.outgoing[vertex]);
        for (const int bundle : below)
            courses[bundle].port = laneX(bundle);
        const double reach = portReach(extents, rows, vertex);
        if (!left.empty())
            steps.push_back({below.empty() ? x[vertex] : beside(laneX(below.front()), x[vertex] - reach),
                             laneX(left.front()), left});
        if (!right.empty())
            steps.push_back({below.empty() ? x[vertex] : beside(laneX(below.back()), x[vertex] + reach),
                             laneX(right.back()), right});
    }

    /// For one or two wires. Gives the bottom of their labels.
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
                    port = std::max(port, courses[bundles[0]].port + spacing::lanes);
                else if (isStraight(bundles[1]))
                    port = std::min(port, laneX(bundles[1]) - spacing::lanes);
            }
            courses[bundle].port = port;
            if (port != laneX(bundle))
                steps.push_back({port, laneX(bundle), bundles.subspan(at, 1)});

            bottom = std::max(bottom, placeLabels(bundle, {port, boxes[vertex].bottom() + 1}, !isLast) +
                                          spacing::label);
        }
        return bottom;
    }

    /// Gives the height from which every wire of the row is in its lane.
    double leaveRow(int row, double bottom) {
        std::vector<Step> steps;
        double top = bottom + spacing::stub;
        for (const int vertex : rows.inRow[row]) {
            if (extents.vertices[vertex].fansOut)
                chooseFanPorts(vertex, steps);
            else
                top = std::max(top, choosePorts(vertex, steps));
            for (const int bundle : order.outgoing[vertex])
                courses[bundle].firstTurn = bottom;
        }
        // Ports and lanes are in the same order, so nothing crosses if the step that is further ahead turns
        // first.
        std::ranges::sort(steps, {},
                          [](const Step &step) { return step.lane < step.port ? step.port : -step.port; });
        Tracks leftwards(top);
        Tracks rightwards(top);
        for (const Step &step : steps) {
            const double y = step.lane < step.port ? leftwards.add({step.lane, step.port})
                                                   : rightwards.add({step.port, step.lane});
            for (const int bundle : step.bundles)
                courses[bundle] = {.port = step.port, .firstTurn = y};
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

    void closeFrames(int row, Tracks &tracks) {
        for (const int frame : rows.endingIn[row]) {
            const Range sides{x[rows.leftSide(frame)], x[rows.rightSide(frame)]};
            const double turn = tracks.add(sides);
            for (const int bundle : atFoot[frame])
                courses[bundle].lastTurn = turn;
            const int header = rows.frames[frame].header;
            const double top = boxes[header].y - framesAtHeader(frame) * spacing::region;
            geometry.regions[frame] = {
                .bounds = {sides.low, top, sides.high - sides.low, tracks.add(sides) - top},
                .header = rows.vertices[header].node,
                .depth = rows.frames[frame].depth};
        }
    }

    /// Near a wish, but not under the end of a lane: a drop and a lane might overlap.
    [[nodiscard]] double freePort(int vertex, double wish, std::span<const int> ending) const {
        const double aside = std::min(spacing::lanes, extents.vertices[vertex].size.width) / 2;
        const auto other =
            std::ranges::upper_bound(ending, wish - aside, {}, [&](int bundle) { return laneX(bundle); });
        if (other == ending.end() || laneX(*other) >= wish + aside)
            return wish;
        return laneX(*other) + (laneX(*other) < wish ? aside : -aside);
    }

    /// Lanes above a vertex drop straight into it. Those from either side share a drop beside these, or where
    /// there is no room for one run into the nearest.
    void enter(int vertex, std::span<const int> bundles, std::span<const int> ending,
               std::vector<Bar> &bars) {
        const auto [left, above, right] = sortOut(vertex, bundles);
        if (above.empty()) {
            gatePorts[vertex] = freePort(vertex, x[vertex], ending);
            addBar(bundles, gatePorts[vertex], bars);
            return;
        }
        for (const int bundle : above) {
            courses[bundle].lastTurn = courses[bundle].firstTurn;
            courses[bundle].drop = laneX(bundle);
        }
        const double reach = portReach(extents, rows, vertex);
        const auto dropBetween = [&](double lane, double corner) {
            const double wish = beside(lane, corner);
            return wish == lane ? lane : freePort(vertex, wish, ending);
        };
        addBar(left, dropBetween(laneX(above.front()), x[vertex] - reach), bars);
        addBar(right, dropBetween(laneX(above.back()), x[vertex] + reach), bars);
    }

    /// One bar from each side: a single one through the trunk would look like a crossing.
    void join(int trunk, std::span<const int> bundles, std::vector<Bar> &bars) const {
        const double drop =
            rows.kind(trunk) == Rows::Kind::Lane ? x[trunk] : wayBackX(trunk - rows.leftSide(0));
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
                courses[bundle].lastTurn = y;
                courses[bundle].drop = bars[bar].drop;
            }
        }
    }

    /// Follows a wire from its source, along the lanes that it joins, and gives the last of those.
    int descend(int bundle, std::vector<Point> &points) const {
        const EdgePath &course = courses[bundle];
        extend(points, {course.port, boxes[rows.bundles[bundle].from].bottom()});
        extend(points, {course.port, course.firstTurn});
        extend(points, {laneX(bundle), course.firstTurn});
        while (order.ends[bundle].joins >= 0 && rows.kind(order.ends[bundle].joins) == Rows::Kind::Lane) {
            extend(points, {laneX(bundle), courses[bundle].lastTurn});
            extend(points, {courses[bundle].drop, courses[bundle].lastTurn});
            bundle = order.ends[bundle].joins - rows.lane(0);
        }
        extend(points, {laneX(bundle), std::max(courses[bundle].lastTurn, points.back().y)});
        return bundle;
    }

    void trace(int bundle, Geometry::Route &route) const {
        std::vector<Point> &points = route.points;
        points.reserve(6);
        if (const int frame = rows.bundles[bundle].closes; frame >= 0) {
            descend(bundle, points);
            // The way back enters the header from the side, an outer loop's above an inner one's.
            const Rect &header = boxes[rows.bundles[bundle].to];
            const double y =
                header.y + std::min(header.height / 2, 2 * spacing::corner) / framesAtHeader(frame);
            extend(points, {wayBackX(frame), points.back().y});
            extend(points, {wayBackX(frame), y});
            extend(points, {header.x, y});
            route.back = true;
            return;
        }
        for (;;) {
            const double drop = courses[descend(bundle, points)].drop;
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
    AdjacencyLists endingBelow; ///< Per row, the wires whose lanes end there, except at the foot of a loop.
    AdjacencyLists atFoot;      ///< Per frame.
    std::vector<EdgePath> courses; ///< Per wire.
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
