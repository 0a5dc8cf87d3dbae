/// Runs the phases of the layered layout. A long edge is one vertical lane, not a dummy node in each row.
/// Nothing is searched or iterated, so a small change cannot tip the result into another optimum.
///
/// tests/core/layout checks these guarantees on random graphs:
/// - Blocks do not overlap. Edges are orthogonal and pass through no block, and labels cover nothing.
/// - Two edges run along each other only if they have the same source or the same target.
/// - A region holds exactly its loop's blocks, and regions nest as the loops do.
/// - Where all paths pass through one edge, a change on one side moves the other side only as a whole.
/// - Nested branches, switches and loops without `break`, `continue` or early returns have no crossings.
///
/// Limits:
/// - Blocks in different rows have no fixed left-right order, so they can slide past each other.
/// - Parallel arms share rows, so lengthening one can change which arm runs straight down.
/// - Exits lie below their loop, which makes a function with many loops taller than `dot` draws it.
/// - Time grows with the rows times the edges that pass a row. That is nearly linear for compiled code, and
///   quadratic or worse for thousands of cases that fall through, or of tangled irreducible loops.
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
