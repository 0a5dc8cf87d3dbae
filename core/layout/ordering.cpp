#include "layout/phases.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ranges>
#include <tuple>

namespace irscope::layout {
namespace {

using Kind = Rows::Kind;
constexpr int largeSubtree = 16;

/// Sweeps down the rows with an ordered list of the live items. A vertex replaces one of its incoming lanes,
/// and is then replaced by its outgoing lanes, so nested branches never cross.
class Sweep {
public:
    Sweep(const Rows &rows, const DominanceInfo &dominanceInfo)
        : rows(rows), dominanceInfo(dominanceInfo), arrivals(rows.vertices.size()),
          gates(rows.regions.size()), bound(rows.foot(static_cast<int>(rows.regions.size()))),
          latestRight(rows.itemCount(), -1) {
        order.outgoing = rows.outgoing;
        order.stem.assign(rows.vertices.size(), -1);
        order.stepsAside.resize(rows.vertices.size());
        for (int bundle = 0; bundle < std::ssize(rows.bundles); ++bundle)
            order.ends.push_back({.row = rows.goalRow(rows.goal(bundle)) - 1});
        for (int vertex = 0; vertex < std::ssize(rows.vertices); ++vertex)
            if (rows.vertices[vertex].node < 0)
                gates[rows.vertices[vertex].loop].push_back(vertex);
    }

    RowOrder run() && {
        for (row = 0; row < rows.inRow.count(); ++row) {
            enterVertices();
            noteNeighbours(false);
            noteGoalBounds();
            leaveVertices();
            noteNeighbours(true);
            std::erase_if(live, [&](int item) { return closesHere(item); });
            joinLanes();
        }
        return std::move(order);
    }

private:
    /// The leftmost and rightmost positions in a row of the items that lead to one goal.
    struct Bound {
        int row = -1;
        int first = 0;
        int last = 0;
    };

    [[nodiscard]] int bundleOf(int item) const {
        return rows.kind(item) == Kind::Lane ? item - rows.lane(0) : -1;
    }
    [[nodiscard]] int startRow(int bundle) const { return rows.vertices[rows.bundles[bundle].from].row; }

    /// Returns the vertex itself or, for a gate, its loop's header: gates are inserted with the header.
    [[nodiscard]] int leader(int vertex) const {
        return rows.vertices[vertex].node < 0 ? rows.regions[rows.vertices[vertex].loop].header : vertex;
    }

    /// Returns the middle one of the lanes that start lowest, so that the longest path stays straight.
    [[nodiscard]] int chooseStem(std::vector<int> &bundles) const {
        const int lowest =
            startRow(std::ranges::max(bundles, {}, [&](int bundle) { return startRow(bundle); }));
        std::erase_if(bundles, [&](int bundle) { return startRow(bundle) < lowest; });
        return bundles[(bundles.size() - 1) / 2];
    }

    void appendWithRegions(int vertex) {
        std::vector<int> regions;
        for (int loop = rows.vertices[vertex].loop; loop >= 0 && rows.regions[loop].header == vertex;
             loop = rows.regions[loop].parent)
            regions.push_back(loop);
        for (const int region : std::views::reverse(regions))
            next.push_back(rows.leftSide(region));
        next.push_back(vertex);
        for (const int region : regions) {
            next.insert(next.end(), gates[region].begin(), gates[region].end());
            next.push_back(rows.rightSide(region));
        }
    }

    /// Returns true if a vertex after a loop should cross a lane that left the same loop, and so be placed
    /// under the loop instead of beside it. If the lane also exits the enclosing loop, the path to that
    /// loop's foot must cross it anyway. Otherwise only a large dominator subtree is worth the crossing.
    [[nodiscard]] bool shouldCross(int vertex, int item) const {
        const int exited = rows.outermostAbove(row, rows.bundles[order.stem[vertex]].from);
        const int bundle = bundleOf(item);
        if (exited < 0 || bundle < 0 || startRow(bundle) < rows.vertices[rows.regions[exited].header].row)
            return false;
        const int outer = rows.regions[exited].parent;
        if (outer >= 0 && order.ends[bundle].row >= rows.regions[outer].lastRow)
            return rows.goal(bundle) != rows.foot(outer);
        return dominanceInfo.subtrees[vertex].size >= largeSubtree &&
               order.ends[bundle].row >= row + largeSubtree / 2;
    }

    void appendAtStem(int vertex) {
        const auto first = std::find_if_not(next.rbegin(), next.rend(), [&](int item) {
                               return shouldCross(vertex, item);
                           }).base();
        const std::vector<int> crossed(first, next.end());
        order.stepsAside[vertex] = !crossed.empty();
        next.erase(first, next.end());
        appendWithRegions(vertex);
        next.insert(next.end(), crossed.begin(), crossed.end());
    }

    void enterVertices() {
        for (const int item : live)
            if (const int bundle = bundleOf(item); bundle >= 0 && order.ends[bundle].row < row)
                arrivals[leader(rows.bundles[bundle].to)].push_back(bundle);
        for (const int vertex : rows.inRow[row])
            if (!arrivals[vertex].empty())
                order.stem[vertex] = chooseStem(arrivals[vertex]);

        next.clear();
        for (const int item : live) {
            const int bundle = bundleOf(item);
            if (bundle < 0 || order.ends[bundle].row >= row)
                next.push_back(item);
            else if (const int vertex = leader(rows.bundles[bundle].to); order.stem[vertex] == bundle)
                appendAtStem(vertex);
        }
        for (const int vertex : rows.inRow[row])
            if (leader(vertex) == vertex && order.stem[vertex] < 0)
                appendWithRegions(vertex);
        live.swap(next);
    }

    void noteNeighbours(bool belowVertices) {
        for (size_t at = 1; at < live.size(); ++at) {
            const int left = live[at - 1];
            const bool atLabels = belowVertices && bundleOf(left) >= 0 && startRow(bundleOf(left)) == row;
            if (std::exchange(latestRight[left], live[at]) != live[at])
                order.neighbours.push_back({left, live[at], atLabels});
        }
    }

    void noteGoalBounds() {
        for (int position = 0; position < std::ssize(live); ++position) {
            const auto note = [&](int goal) {
                if (bound[goal].row != row)
                    bound[goal] = {.row = row, .first = position};
                bound[goal].last = position;
            };
            const int item = live[position];
            if (rows.kind(item) == Kind::Vertex)
                std::ranges::for_each(dominanceInfo.subtrees[item].frontier.all(), note);
            else if (rows.kind(item) == Kind::Lane)
                note(rows.goal(bundleOf(item)));
        }
    }

    /// Returns -1 if the bundles to a goal should stay left of a position, 1 if right, and 0 if undecided.
    [[nodiscard]] int pull(int goal, int position) const {
        if (bound[goal].row != row)
            return 0;
        return (bound[goal].last > position ? 1 : 0) - (bound[goal].first < position ? 1 : 0);
    }

    /// Returns a sort key for the direction of a goal from a vertex; lower is further left. Of two goals on
    /// one side, the higher goal is further out, since its lanes end first.
    [[nodiscard]] std::int64_t bearing(int goal, int vertex, int position) const {
        constexpr std::int64_t far = std::numeric_limits<int>::max();
        const int distance = rows.goalRow(goal) - row;
        if (goal >= rows.foot(0))
            return -16 * far + distance;
        const int side = pull(goal, position);
        // Back edges run on the left, so an exit on that side would have to cross them.
        if (rows.isBelowLoop(rows.goalRow(goal), vertex))
            return 16 * far + (side == 0 ? distance : side * (2 * far - distance));
        return side == 0 ? distance : side * (8 * far - distance);
    }

    /// Returns true for the much shorter of two arms. By default it goes right, so inverting the branch
    /// condition moves nothing.
    [[nodiscard]] bool isSideways(int vertex, int bundle) const {
        const auto bundles = rows.outgoing[vertex];
        if (bundles.size() != 2 || dominanceInfo.subtrees[vertex].axisEnd >= 0)
            return false;
        const auto lastRow = [&](int arm) {
            return startsArm(rows, arm) ? dominanceInfo.subtrees[rows.bundles[arm].to].lastRow : row;
        };
        return lastRow(bundle) < lastRow(bundle == bundles[0] ? bundles[1] : bundles[0]);
    }

    void sortOutgoing(int vertex, int position) {
        const std::span<int> bundles = order.outgoing[vertex];
        if (bundles.size() < 2)
            return;
        // An arm with no join point causes no crossing, and so stays in its slot.
        bearings.clear();
        for (const int bundle : bundles) {
            if (dominanceInfo.joinPoints[bundle].count == 0)
                continue;
            std::int64_t least = std::numeric_limits<std::int64_t>::max();
            std::int64_t most = std::numeric_limits<std::int64_t>::min();
            for (const int goal : dominanceInfo.joinPoints[bundle].all()) {
                const std::int64_t direction = bearing(goal, vertex, position);
                least = std::min(least, direction);
                most = std::max(most, direction);
            }
            bearings.emplace_back(least + most, isSideways(vertex, bundle), bundle);
        }
        std::ranges::sort(bearings);
        auto sorted = bearings.begin();
        for (int &bundle : bundles)
            if (dominanceInfo.joinPoints[bundle].count > 0)
                bundle = std::get<2>(*sorted++);
    }

    void leaveVertices() {
        next.clear();
        for (int position = 0; position < std::ssize(live); ++position) {
            const int item = live[position];
            if (rows.kind(item) == Kind::Vertex) {
                order.vertices.push_back(item);
                sortOutgoing(item, position);
                for (const int bundle : order.outgoing[item])
                    next.push_back(rows.lane(bundle));
                if (dominanceInfo.subtrees[item].axisEnd >= 0)
                    next.insert(next.end() - 1, rows.axis(item));
            } else if (rows.kind(item) != Kind::Axis ||
                       dominanceInfo.subtrees[item - rows.axis(0)].axisEnd > row) {
                next.push_back(item);
            }
        }
        live.swap(next);
    }

    [[nodiscard]] bool closesHere(int item) const {
        int region = -1;
        if (rows.kind(item) == Kind::Lane)
            region = rows.bundles[bundleOf(item)].closes;
        else if (rows.kind(item) == Kind::LeftSide)
            region = item - rows.leftSide(0);
        else if (rows.kind(item) == Kind::RightSide)
            region = item - rows.rightSide(0);
        return region >= 0 && rows.regions[region].lastRow == row;
    }

    /// Returns the goal of an item that other lanes could merge into below this row, or -1.
    [[nodiscard]] int distantGoal(int item) const {
        if (rows.kind(item) == Kind::LeftSide)
            return rows.foot(item - rows.leftSide(0));
        const int bundle = bundleOf(item);
        return bundle >= 0 && order.ends[bundle].row > row ? rows.goal(bundle) : -1;
    }

    void joinLanes() {
        const auto age = [&](int item) { return bundleOf(item) < 0 ? -1 : startRow(bundleOf(item)); };
        next.clear();
        for (auto first = live.begin(); first != live.end();) {
            const int goal = distantGoal(*first);
            auto last = first + 1;
            while (goal >= 0 && last != live.end() && distantGoal(*last) == goal)
                ++last;
            const int trunk = *std::ranges::min_element(first, last, {}, age);
            for (; first != last; ++first)
                if (*first != trunk)
                    order.ends[bundleOf(*first)] = {.row = row, .joins = trunk};
            next.push_back(trunk);
        }
        live.swap(next);
    }

    const Rows &rows;
    const DominanceInfo &dominanceInfo;
    RowOrder order;
    int row = 0;
    std::vector<int> live; ///< The items at the current height, from left to right.
    std::vector<int> next;
    std::vector<std::vector<int>> arrivals; ///< Per vertex.
    std::vector<std::vector<int>> gates;    ///< Per loop region.
    std::vector<Bound> bound;               ///< Per goal.
    std::vector<int> latestRight;           ///< Per item, its last right neighbour; avoids duplicates.
    std::vector<std::tuple<std::int64_t, bool, int>> bearings;
};

} // namespace

RowOrder orderRows(const Rows &rows, const DominanceInfo &dominanceInfo) {
    return Sweep(rows, dominanceInfo).run();
}

} // namespace irscope::layout
