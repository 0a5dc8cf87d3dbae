#include "layout/ordering.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ranges>
#include <tuple>

namespace irscope::layout {
namespace {

using Kind = Rows::Kind;
constexpr int largeTerritory = 16;

/// Carries the items that are under way down the rows. A vertex takes the place of one of its incoming lanes,
/// and its outgoing lanes take its place, so nested branches never cross.
class Sweep {
public:
    Sweep(const Rows &rows, const DominanceInfo &dominanceInfo)
        : rows(rows), dominanceInfo(dominanceInfo), arrivals(rows.vertices.size()), gates(rows.frames.size()),
          bound(rows.foot(static_cast<int>(rows.frames.size()))), latestRight(rows.itemCount(), -1) {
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
            noteWhatIsBoundWhere();
            leaveVertices();
            noteNeighbours(true);
            std::erase_if(live, [&](int item) { return closesHere(item); });
            joinLanes();
        }
        return std::move(order);
    }

private:
    /// The leftmost and rightmost places in a row from which something is on its way to a goal.
    struct Bound {
        int row = -1;
        int first = 0;
        int last = 0;
    };

    [[nodiscard]] int wireOf(int item) const {
        return rows.kind(item) == Kind::Lane ? item - rows.lane(0) : -1;
    }
    [[nodiscard]] int startRow(int bundle) const { return rows.vertices[rows.bundles[bundle].from].row; }

    /// Gates come in together with their loop's header.
    [[nodiscard]] int leader(int vertex) const {
        return rows.vertices[vertex].node < 0 ? rows.frames[rows.vertices[vertex].loop].header : vertex;
    }

    /// Of the lanes that start lowest, the middle one: the longest path is the one to keep straight.
    [[nodiscard]] int chooseStem(std::vector<int> &bundles) const {
        const int lowest =
            startRow(std::ranges::max(bundles, {}, [&](int bundle) { return startRow(bundle); }));
        std::erase_if(bundles, [&](int bundle) { return startRow(bundle) < lowest; });
        return bundles[(bundles.size() - 1) / 2];
    }

    void appendWithFrames(int vertex) {
        std::vector<int> frames;
        for (int loop = rows.vertices[vertex].loop; loop >= 0 && rows.frames[loop].header == vertex;
             loop = rows.frames[loop].parent)
            frames.push_back(loop);
        for (const int frame : std::views::reverse(frames))
            next.push_back(rows.leftSide(frame));
        next.push_back(vertex);
        for (const int frame : frames) {
            next.insert(next.end(), gates[frame].begin(), gates[frame].end());
            next.push_back(rows.rightSide(frame));
        }
    }

    /// Whether a vertex that follows a loop had better cross a lane that left the same loop, and so stand
    /// under the loop instead of beside it. If the lane exits the enclosing loop too, the way to that one's
    /// foot must cross it anyway. Otherwise only a large territory is worth the crossing.
    [[nodiscard]] bool shouldCross(int vertex, int item) const {
        const int exited = rows.outermostAbove(row, rows.bundles[order.stem[vertex]].from);
        const int bundle = wireOf(item);
        if (exited < 0 || bundle < 0 || startRow(bundle) < rows.vertices[rows.frames[exited].header].row)
            return false;
        const int outer = rows.frames[exited].parent;
        if (outer >= 0 && order.ends[bundle].row >= rows.frames[outer].lastRow)
            return rows.goal(bundle) != rows.foot(outer);
        return dominanceInfo.subtrees[vertex].size >= largeTerritory &&
               order.ends[bundle].row >= row + largeTerritory / 2;
    }

    void appendAtStem(int vertex) {
        const auto first = std::find_if_not(next.rbegin(), next.rend(), [&](int item) {
                               return shouldCross(vertex, item);
                           }).base();
        const std::vector<int> crossed(first, next.end());
        order.stepsAside[vertex] = !crossed.empty();
        next.erase(first, next.end());
        appendWithFrames(vertex);
        next.insert(next.end(), crossed.begin(), crossed.end());
    }

    void enterVertices() {
        for (const int item : live)
            if (const int bundle = wireOf(item); bundle >= 0 && order.ends[bundle].row < row)
                arrivals[leader(rows.bundles[bundle].to)].push_back(bundle);
        for (const int vertex : rows.inRow[row])
            if (!arrivals[vertex].empty())
                order.stem[vertex] = chooseStem(arrivals[vertex]);

        next.clear();
        for (const int item : live) {
            const int bundle = wireOf(item);
            if (bundle < 0 || order.ends[bundle].row >= row)
                next.push_back(item);
            else if (const int vertex = leader(rows.bundles[bundle].to); order.stem[vertex] == bundle)
                appendAtStem(vertex);
        }
        for (const int vertex : rows.inRow[row])
            if (leader(vertex) == vertex && order.stem[vertex] < 0)
                appendWithFrames(vertex);
        live.swap(next);
    }

    void noteNeighbours(bool belowVertices) {
        for (size_t at = 1; at < live.size(); ++at) {
            const int left = live[at - 1];
            const bool atLabels = belowVertices && wireOf(left) >= 0 && startRow(wireOf(left)) == row;
            if (std::exchange(latestRight[left], live[at]) != live[at])
                order.neighbours.push_back({left, live[at], atLabels});
        }
    }

    void noteWhatIsBoundWhere() {
        for (int place = 0; place < std::ssize(live); ++place) {
            const auto note = [&](int goal) {
                if (bound[goal].row != row)
                    bound[goal] = {.row = row, .first = place};
                bound[goal].last = place;
            };
            const int item = live[place];
            if (rows.kind(item) == Kind::Vertex)
                std::ranges::for_each(dominanceInfo.subtrees[item].frontier.all(), note);
            else if (rows.kind(item) == Kind::Lane)
                note(rows.goal(wireOf(item)));
        }
    }

    /// Negative if the wires to a goal had best keep left of a place, positive for right, 0 if nothing says.
    [[nodiscard]] int pull(int goal, int place) const {
        if (bound[goal].row != row)
            return 0;
        return (bound[goal].last > place ? 1 : 0) - (bound[goal].first < place ? 1 : 0);
    }

    /// The direction in which a goal lies, seen from a vertex; lower is further left. Of two goals on one
    /// side the higher is further out, since its lanes close first.
    [[nodiscard]] std::int64_t bearing(int goal, int vertex, int place) const {
        constexpr std::int64_t far = std::numeric_limits<int>::max();
        const int distance = rows.goalRow(goal) - row;
        if (goal >= rows.foot(0))
            return -16 * far + distance;
        const int side = pull(goal, place);
        // With the way back on the left, an exit on that side would have to cross it.
        if (rows.isBelowLoop(rows.goalRow(goal), vertex))
            return 16 * far + (side == 0 ? distance : side * (2 * far - distance));
        return side == 0 ? distance : side * (8 * far - distance);
    }

    /// The much shorter way of two. It goes right if nothing else decides, so inverting the condition moves
    /// nothing.
    [[nodiscard]] bool isSideways(int vertex, int bundle) const {
        const auto bundles = rows.outgoing[vertex];
        if (bundles.size() != 2 || dominanceInfo.subtrees[vertex].axisEnd >= 0)
            return false;
        const auto lastRow = [&](int arm) {
            return startsArm(rows, arm) ? dominanceInfo.subtrees[rows.bundles[arm].to].lastRow : row;
        };
        return lastRow(bundle) < lastRow(bundle == bundles[0] ? bundles[1] : bundles[0]);
    }

    void sortOutgoing(int vertex, int place) {
        const std::span<int> bundles = order.outgoing[vertex];
        if (bundles.size() < 2)
            return;
        // An arm that meets nothing crosses nothing, and so stays in its slot.
        bearings.clear();
        for (const int bundle : bundles) {
            if (dominanceInfo.joinPoints[bundle].count == 0)
                continue;
            std::int64_t least = std::numeric_limits<std::int64_t>::max();
            std::int64_t most = std::numeric_limits<std::int64_t>::min();
            for (const int goal : dominanceInfo.joinPoints[bundle].all()) {
                const std::int64_t direction = bearing(goal, vertex, place);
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
        for (int place = 0; place < std::ssize(live); ++place) {
            const int item = live[place];
            if (rows.kind(item) == Kind::Vertex) {
                order.vertices.push_back(item);
                sortOutgoing(item, place);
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
        int frame = -1;
        if (rows.kind(item) == Kind::Lane)
            frame = rows.bundles[wireOf(item)].closes;
        else if (rows.kind(item) == Kind::LeftSide)
            frame = item - rows.leftSide(0);
        else if (rows.kind(item) == Kind::RightSide)
            frame = item - rows.rightSide(0);
        return frame >= 0 && rows.frames[frame].lastRow == row;
    }

    /// The goal of an item that others could join below this row, or -1.
    [[nodiscard]] int distantGoal(int item) const {
        if (rows.kind(item) == Kind::LeftSide)
            return rows.foot(item - rows.leftSide(0));
        const int bundle = wireOf(item);
        return bundle >= 0 && order.ends[bundle].row > row ? rows.goal(bundle) : -1;
    }

    void joinLanes() {
        const auto age = [&](int item) { return wireOf(item) < 0 ? -1 : startRow(wireOf(item)); };
        next.clear();
        for (auto first = live.begin(); first != live.end();) {
            const int goal = distantGoal(*first);
            auto last = first + 1;
            while (goal >= 0 && last != live.end() && distantGoal(*last) == goal)
                ++last;
            const int trunk = *std::ranges::min_element(first, last, {}, age);
            for (; first != last; ++first)
                if (*first != trunk)
                    order.ends[wireOf(*first)] = {.row = row, .joins = trunk};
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
    std::vector<std::vector<int>> gates;    ///< Per frame.
    std::vector<Bound> bound;               ///< Per goal.
    std::vector<int> latestRight;           ///< Per item, so that a long lane notes a neighbour once.
    std::vector<std::tuple<std::int64_t, bool, int>> bearings;
};

} // namespace

RowOrder orderRows(const Rows &rows, const DominanceInfo &dominanceInfo) {
    return Sweep(rows, dominanceInfo).run();
}

} // namespace irscope::layout
