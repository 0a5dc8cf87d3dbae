#include "render/resources/direction.h"

#include <algorithm>

namespace irscope {
namespace {

constexpr double gapInRank = 16;
constexpr double gapBetweenRanks = 30;
/// Limits the ranks in a cycle of calls.
constexpr int deepestRank = 12;

/// Returns for each node the length of the longest path to it.
std::vector<int> ranksOf(const Graph &graph) {
    std::vector<int> ranks(graph.nodes.size());
    for (int round = 0; round < deepestRank; ++round)
        for (const Graph::Edge &edge : graph.edges)
            if (edge.from != edge.to)
                ranks[edge.to] = std::clamp(ranks[edge.from] + 1, ranks[edge.to], deepestRank);
    return ranks;
}

double zoomToFit(const Graph &graph, const std::vector<int> &ranks, Size room, bool sideways) {
    // In these sizes, edges run along the height.
    const auto turned = [&](Size size) { return sideways ? Size{size.height, size.width} : size; };
    std::vector<Size> rows(deepestRank + 1);
    std::vector<double> labels(deepestRank + 1);
    for (std::size_t node = 0; node < ranks.size(); ++node) {
        Size &row = rows[ranks[node]];
        row.width += turned(graph.nodes[node]).width + gapInRank;
        row.height = std::max(row.height, turned(graph.nodes[node]).height + gapBetweenRanks);
    }
    for (const Graph::Edge &edge : graph.edges)
        labels[ranks[edge.to]] = std::max(labels[ranks[edge.to]], turned(edge.label).height);
    Size whole{1, 1};
    for (std::size_t rank = 0; rank < rows.size(); ++rank)
        whole = {std::max(whole.width, rows[rank].width), whole.height + rows[rank].height + labels[rank]};
    return std::min(turned(room).width / whole.width, turned(room).height / whole.height);
}

} // namespace

bool fitsBetterSideways(const Graph &graph, Size room) {
    const std::vector<int> ranks = ranksOf(graph);
    return zoomToFit(graph, ranks, room, true) > zoomToFit(graph, ranks, room, false);
}

} // namespace irscope
