#include "layout/exit_stacking.h"

namespace irscope::layout {
namespace {

constexpr size_t maxInOneRow = 4;
constexpr int largestShortExit = 2;

} // namespace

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

} // namespace irscope::layout
