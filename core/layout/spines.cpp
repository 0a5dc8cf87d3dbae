#include "layout/spines.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace irscope::layout {
namespace {

/// Per goal (see `Rows::goal`), the next one on the longest way down, or -1. A way cannot leave a loop early:
/// it goes to the loop's foot, and from there to any of the exits.
std::vector<int> longestWays(const Rows &rows) {
    const int count = rows.foot(static_cast<int>(rows.frames.size()));
    std::vector<std::pair<int, int>> steps;
    // Of equally long ways the first wins, which shall be the exit that leaves a loop lowest.
    std::vector<int> wires(rows.wires.size());
    std::iota(wires.begin(), wires.end(), 0);
    std::ranges::sort(wires, {},
                      [&](int wire) { return std::pair(-rows.vertices[rows.wires[wire].from].row, wire); });
    for (const int wire : wires) {
        const int goal = rows.goal(wire);
        int from = rows.wires[wire].from;
        for (int loop = rows.vertices[from].loop;
             loop >= 0 && rows.foot(loop) != goal && rows.frames[loop].lastRow < rows.goalRow(goal);
             loop = rows.frames[loop].parent)
            from = rows.foot(loop);
        steps.emplace_back(from, goal);
    }
    const Lists onward(count, steps);

    std::vector<int> next(count, -1);
    std::vector<int> length(count);
    const auto choose = [&](int from) {
        for (const int goal : onward[from])
            if (next[from] < 0 || length[goal] > length[next[from]])
                next[from] = goal;
        length[from] = (next[from] < 0 ? 0 : length[next[from]]) + (from < rows.foot(0) ? 1 : 0);
    };
    for (int row = rows.inRow.count() - 1; row >= 0; --row) {
        for (const int frame : std::views::reverse(rows.endingIn[row]))
            choose(rows.foot(frame));
        std::ranges::for_each(rows.inRow[row], choose);
    }
    return next;
}

class SpineSearch {
public:
    SpineSearch(const Rows &rows, const Outlook &outlook, const Order &order)
        : rows(rows), outlook(outlook), order(order), longest(longestWays(rows)),
          taken(rows.vertices.size()) {}

    std::vector<Spine> run() && {
        for (int root = 0; root < std::ssize(rows.vertices); ++root) {
            pending.emplace_back(root, neighbourOfRoot(root));
            while (!pending.empty()) {
                const auto [start, from] = pending.back();
                pending.pop_back();
                if (!taken[start])
                    grow(start, from);
            }
        }
        return std::move(spines);
    }

private:
    /// Dead code keeps close to what it jumps to.
    [[nodiscard]] int neighbourOfRoot(int root) const {
        for (const int wire : rows.outgoing[root])
            if (taken[rows.wires[wire].to])
                return rows.wires[wire].to;
        return -1;
    }

    [[nodiscard]] int alongLongestWay(int vertex) const {
        int next = longest[vertex];
        while (next >= rows.foot(0))
            next = longest[next];
        return next;
    }

    /// The middle arm of a switch, unless one arm outweighs all the others; else -1.
    [[nodiscard]] int middleArm(int vertex) const {
        std::vector<int> arms;
        int total = 0;
        int heaviest = 0;
        for (const int wire : order.outgoing[vertex]) {
            if (!startsArm(rows, wire))
                continue;
            arms.push_back(rows.wires[wire].to);
            total += outlook.territories[arms.back()].size;
            heaviest = std::max(heaviest, outlook.territories[arms.back()].size);
        }
        return arms.size() > 2 && 2 * heaviest <= total ? arms[arms.size() / 2] : -1;
    }

    [[nodiscard]] int successor(int vertex) const {
        if (const int arm = middleArm(vertex); arm >= 0)
            return arm;
        int next = alongLongestWay(vertex);
        if (outlook.territories[vertex].axisEnd >= 0)
            for (const int arm = next; next >= 0 && outlook.dominates(arm, next) &&
                                       !rows.isBelowLoop(rows.vertices[next].row, vertex);)
                next = alongLongestWay(next);
        return next;
    }

    void grow(int start, int from) {
        Spine &spine = spines.emplace_back(Spine{.branchesFrom = from});
        for (int vertex = start; vertex >= 0 && !taken[vertex]; vertex = successor(vertex)) {
            taken[vertex] = true;
            spine.vertices.push_back(vertex);
        }
        // Each vertex is reached through its stem, and the stack gives the branches nearest the spine first.
        for (auto vertex = spine.vertices.rbegin(); vertex != spine.vertices.rend(); ++vertex) {
            const auto wires = order.outgoing[*vertex];
            const auto middle = std::ranges::find_if(wires, [&](int wire) {
                return vertex != spine.vertices.rbegin() && rows.wires[wire].to == *(vertex - 1);
            });
            const auto branch = [&](int wire) {
                const int to = rows.wires[wire].to;
                if (!taken[to] && (order.stem[to] == wire || rows.vertices[to].node < 0))
                    pending.emplace_back(to, *vertex);
            };
            std::for_each(wires.rbegin(), std::make_reverse_iterator(middle), branch);
            std::for_each(wires.begin(), middle, branch);
        }
    }

    const Rows &rows;
    const Outlook &outlook;
    const Order &order;
    std::vector<int> longest;
    std::vector<bool> taken;
    std::vector<std::pair<int, int>> pending; ///< A vertex to start from, and the one that leads to it.
    std::vector<Spine> spines;
};

} // namespace

std::vector<Spine> findSpines(const Rows &rows, const Outlook &outlook, const Order &order) {
    return SpineSearch(rows, outlook, order).run();
}

} // namespace irscope::layout
