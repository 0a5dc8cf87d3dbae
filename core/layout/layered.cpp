#include "layout/layered.h"

#include "layout/phases.h"

namespace irscope {
namespace {

using namespace layout;

constexpr size_t maxInOneRow = 4;
constexpr int largestShortExit = 2;

/// Finds the short loop exits that should be stacked vertically, because one row of them would be too wide.
/// Returns pairs of vertices in one row, of which the second should go below the first. From left to right,
/// such exits form one column, with incoming lanes on its right and outgoing edges on its left.
std::vector<std::pair<int, int>> findExitsToStack(const Rows &rows, const DominanceInfo &dominanceInfo,
                                                  const RowOrder &order) {
    std::vector<std::vector<int>> exits(rows.regions.size());
    for (const int vertex : order.vertices) {
        const int stem = order.stem[vertex];
        if (stem < 0 || !rows.exitsLoop(stem) || rows.vertices[vertex].heads >= 0 ||
            rows.vertices[vertex].node < 0 || dominanceInfo.subtrees[vertex].size > largestShortExit)
            continue;
        const int row = rows.vertices[vertex].row;
        const int loop = rows.outermostAbove(row, rows.bundles[stem].from);
        if (rows.regions[loop].lastRow + 1 == row)
            exits[loop].push_back(vertex);
    }

    std::vector<std::pair<int, int>> pairs;
    for (const std::vector<int> &vertices : exits)
        if (vertices.size() > maxInOneRow)
            for (size_t at = 1; at < vertices.size(); ++at)
                pairs.emplace_back(vertices[at - 1], vertices[at]);
    return pairs;
}

} // namespace

Geometry layOut(const Graph &graph) {
    if (graph.nodes.empty())
        return {};

    // These phases do not depend on sizes, which keeps the picture stable.
    Rows rows = assignRows(graph);
    DominanceInfo dominanceInfo = computeDominanceInfo(rows);
    RowOrder order = orderRows(rows, dominanceInfo);
    if (const auto stacked = findExitsToStack(rows, dominanceInfo, order); !stacked.empty()) {
        rows = assignRows(graph, stacked);
        dominanceInfo = computeDominanceInfo(rows);
        order = orderRows(rows, dominanceInfo);
    }
    const std::vector<VerticalChain> chains = findChains(rows, dominanceInfo, order);

    const Extents extents = measure(graph, rows, order);
    return route(graph, rows, order, extents, assignX(rows, order, chains, extents));
}

} // namespace irscope
