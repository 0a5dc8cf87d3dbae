#include "layout/phases.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace irscope::layout {
namespace {

/// Returns, for each goal (see `Rows::goal`), the next goal on the longest downward path, or -1. A path
/// cannot leave a loop early: it goes to the loop's foot, and from there to any of the exits.
std::vector<int> longestPaths(const Rows &rows) {
    const int count = rows.foot(static_cast<int>(rows.regions.size()));
    std::vector<std::pair<int, int>> steps;
    // Among equally long paths the first wins, so sort the lowest loop exits first.
    std::vector<int> bundles(rows.bundles.size());
    std::iota(bundles.begin(), bundles.end(), 0);
    std::ranges::sort(bundles, {}, [&](int bundle) {
        return std::pair(-rows.vertices[rows.bundles[bundle].from].row, bundle);
    });
    for (const int bundle : bundles) {
        const int goal = rows.goal(bundle);
        int from = rows.bundles[bundle].from;
        for (int loop = rows.vertices[from].loop;
             loop >= 0 && rows.foot(loop) != goal && rows.regions[loop].lastRow < rows.goalRow(goal);
             loop = rows.regions[loop].parent)
            from = rows.foot(loop);
        steps.emplace_back(from, goal);
    }
    const AdjacencyLists onward(count, steps);

    std::vector<int> next(count, -1);
    std::vector<int> length(count);
    const auto choose = [&](int from) {
        for (const int goal : onward[from])
            if (next[from] < 0 || length[goal] > length[next[from]])
                next[from] = goal;
        length[from] = (next[from] < 0 ? 0 : length[next[from]]) + (from < rows.foot(0) ? 1 : 0);
    };
    for (int row = rows.inRow.count() - 1; row >= 0; --row) {
        for (const int region : std::views::reverse(rows.endingIn[row]))
            choose(rows.foot(region));
        std::ranges::for_each(rows.inRow[row], choose);
    }
    return next;
}

class ChainSearch {
public:
    ChainSearch(const Rows &rows, const DominanceInfo &dominanceInfo, const RowOrder &order)
        : rows(rows), dominanceInfo(dominanceInfo), order(order), longest(longestPaths(rows)),
          taken(rows.vertices.size()) {}

    std::vector<VerticalChain> run() && {
        for (int root = 0; root < std::ssize(rows.vertices); ++root) {
            pending.emplace_back(root, neighbourOfRoot(root));
            while (!pending.empty()) {
                const auto [start, from] = pending.back();
                pending.pop_back();
                if (!taken[start])
                    grow(start, from);
            }
        }
        return std::move(chains);
    }

private:
    /// Returns a successor that is already in a chain, or -1. This keeps dead code close to its target.
    [[nodiscard]] int neighbourOfRoot(int root) const {
        for (const int bundle : rows.outgoing[root])
            if (taken[rows.bundles[bundle].to])
                return rows.bundles[bundle].to;
        return -1;
    }

    [[nodiscard]] int alongLongestPath(int vertex) const {
        int next = longest[vertex];
        while (next >= rows.foot(0))
            next = longest[next];
        return next;
    }

    /// Returns the middle arm of a switch; -1 for other vertices, or if one arm outweighs all the others.
    [[nodiscard]] int middleArm(int vertex) const {
        std::vector<int> arms;
        int total = 0;
        int heaviest = 0;
        for (const int bundle : order.outgoing[vertex]) {
            if (!startsArm(rows, bundle))
                continue;
            arms.push_back(rows.bundles[bundle].to);
            total += dominanceInfo.subtrees[arms.back()].size;
            heaviest = std::max(heaviest, dominanceInfo.subtrees[arms.back()].size);
        }
        return arms.size() > 2 && 2 * heaviest <= total ? arms[arms.size() / 2] : -1;
    }

    [[nodiscard]] int successor(int vertex) const {
        if (const int arm = middleArm(vertex); arm >= 0)
            return arm;
        int next = alongLongestPath(vertex);
        if (dominanceInfo.subtrees[vertex].axisEnd >= 0)
            for (const int arm = next; next >= 0 && dominanceInfo.dominates(arm, next) &&
                                       !rows.isBelowLoop(rows.vertices[next].row, vertex);)
                next = alongLongestPath(next);
        return next;
    }

    void grow(int start, int from) {
        VerticalChain &chain = chains.emplace_back(VerticalChain{.branchesFrom = from});
        for (int vertex = start; vertex >= 0 && !taken[vertex]; vertex = successor(vertex)) {
            taken[vertex] = true;
            chain.vertices.push_back(vertex);
        }
        // Each vertex is reached through its stem. The stack pops the branches nearest to the chain first.
        for (auto vertex = chain.vertices.rbegin(); vertex != chain.vertices.rend(); ++vertex) {
            const auto bundles = order.outgoing[*vertex];
            const auto middle = std::ranges::find_if(bundles, [&](int bundle) {
                return vertex != chain.vertices.rbegin() && rows.bundles[bundle].to == *(vertex - 1);
            });
            const auto branch = [&](int bundle) {
                const int to = rows.bundles[bundle].to;
                if (!taken[to] && (order.stem[to] == bundle || rows.vertices[to].node < 0))
                    pending.emplace_back(to, *vertex);
            };
            std::for_each(bundles.rbegin(), std::make_reverse_iterator(middle), branch);
            std::for_each(bundles.begin(), middle, branch);
        }
    }

    const Rows &rows;
    const DominanceInfo &dominanceInfo;
    const RowOrder &order;
    std::vector<int> longest;
    std::vector<bool> taken;
    std::vector<std::pair<int, int>> pending; ///< A start vertex, and the vertex that leads to it.
    std::vector<VerticalChain> chains;
};

} // namespace

std::vector<VerticalChain> findChains(const Rows &rows, const DominanceInfo &dominanceInfo,
                                      const RowOrder &order) {
    return ChainSearch(rows, dominanceInfo, order).run();
}

} // namespace irscope::layout
