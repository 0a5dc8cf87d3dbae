#include "layout/dominance_info.h"

#include "layout/dominators.h"

#include <algorithm>

namespace irscope::layout {
namespace {

std::vector<int> dominatorsUnderOneRoot(const Rows &rows) {
    Graph forward;
    forward.nodes.resize(rows.vertices.size() + 1);
    for (int vertex = 0; vertex < std::ssize(rows.vertices); ++vertex) {
        if (rows.incoming[vertex].empty())
            forward.edges.push_back({.from = 0, .to = vertex + 1});
        for (const int bundle : rows.incoming[vertex])
            forward.edges.push_back({.from = rows.bundles[bundle].from + 1, .to = vertex + 1});
    }
    return immediateDominators(forward);
}

Frontier extremes(const Rows &rows, std::vector<int> &goals) {
    std::ranges::sort(goals, {}, [&](int goal) { return std::pair(rows.goalRow(goal), goal); });
    goals.erase(std::ranges::unique(goals).begin(), goals.end());
    if (goals.size() > Frontier::limit)
        goals.erase(goals.begin() + Frontier::limit / 2, goals.end() - Frontier::limit / 2);
    Frontier result{.count = static_cast<int>(goals.size())};
    std::ranges::copy(goals, result.goals.begin());
    return result;
}

/// Returns true if a goal that is reached from a vertex's subtree belongs to that vertex's frontier.
bool staysOpen(const Rows &rows, const DominanceInfo &dominanceInfo, int vertex, int goal) {
    const Vertex &from = rows.vertices[vertex];
    if (goal >= rows.foot(0))
        return from.row > rows.vertices[rows.regions[goal - rows.foot(0)].header].row;
    const int loop = from.heads >= 0 ? rows.regions[from.heads].parent : from.loop;
    return !dominanceInfo.dominates(vertex, goal) ||
           (loop >= 0 && rows.goalRow(goal) > rows.regions[loop].lastRow);
}

int axisEnd(const Rows &rows, const DominanceInfo &dominanceInfo, int vertex) {
    const auto bundles = rows.outgoing[vertex];
    const auto leadsToBlock = [&](int bundle) {
        return startsArm(rows, bundle) && rows.vertices[rows.bundles[bundle].to].node >= 0;
    };
    if (bundles.size() != 2 || !std::ranges::all_of(bundles, leadsToBlock))
        return -1;
    const int row = rows.vertices[vertex].row;
    const auto [shorter, longer] = std::minmax(dominanceInfo.subtrees[rows.bundles[bundles[0]].to].lastRow,
                                               dominanceInfo.subtrees[rows.bundles[bundles[1]].to].lastRow);
    return longer - row <= 2 * (shorter - row) ? shorter : -1;
}

} // namespace

bool startsArm(const Rows &rows, int bundle) {
    return rows.bundles[bundle].closes < 0 && rows.incoming[rows.bundles[bundle].to].size() == 1 &&
           !rows.exitsLoop(bundle);
}

DominanceInfo computeDominanceInfo(const Rows &rows) {
    const AdjacencyLists dominated = childrenOf(dominatorsUnderOneRoot(rows));
    DominanceInfo dominanceInfo{.subtrees = std::vector<DomSubtree>(rows.vertices.size()),
                                .joinPoints = std::vector<Frontier>(rows.bundles.size()),
                                .dominance = DepthFirstTree(dominated)};
    std::vector<int> goals;
    for (int row = rows.inRow.count() - 1; row >= 0; --row) {
        for (const int vertex : rows.inRow[row]) {
            DomSubtree &subtree = dominanceInfo.subtrees[vertex];
            subtree.lastRow = std::max(subtree.lastRow, row);
            goals.clear();
            for (const int bundle : rows.outgoing[vertex]) {
                goals.push_back(rows.goal(bundle));
                dominanceInfo.joinPoints[bundle] =
                    startsArm(rows, bundle) ? dominanceInfo.subtrees[rows.bundles[bundle].to].frontier
                                            : Frontier{{rows.goal(bundle)}, 1};
            }
            for (const int child : dominated[vertex + 1]) {
                const DomSubtree &childSubtree = dominanceInfo.subtrees[child - 1];
                subtree.size += childSubtree.size;
                const int exited = rows.outermostAbove(rows.vertices[child - 1].row, vertex);
                int &lastRow =
                    dominanceInfo.subtrees[exited < 0 ? vertex : rows.regions[exited].header].lastRow;
                lastRow = std::max(lastRow, childSubtree.lastRow);
                goals.insert(goals.end(), childSubtree.frontier.all().begin(),
                             childSubtree.frontier.all().end());
            }
            std::erase_if(goals, [&](int goal) { return !staysOpen(rows, dominanceInfo, vertex, goal); });
            subtree.frontier = extremes(rows, goals);
            subtree.axisEnd = axisEnd(rows, dominanceInfo, vertex);
        }
    }
    return dominanceInfo;
}

} // namespace irscope::layout
