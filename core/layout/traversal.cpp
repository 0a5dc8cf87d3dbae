#include "layout/traversal.h"

#include <numeric>

namespace irscope::layout {

AdjacencyLists::AdjacencyLists(int count, const std::vector<std::pair<int, int>> &pairs)
    : starts(count + 1), values(pairs.size()) {
    for (const auto &[key, value] : pairs)
        ++starts[key + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> next = starts;
    for (const auto &[key, value] : pairs)
        values[next[key]++] = value;
}

namespace {

AdjacencyLists neighbours(const Graph &graph, int Graph::Edge::*key, int Graph::Edge::*value) {
    std::vector<std::pair<int, int>> pairs;
    pairs.reserve(graph.edges.size());
    for (const Graph::Edge &edge : graph.edges)
        pairs.emplace_back(edge.*key, edge.*value);
    return {static_cast<int>(graph.nodes.size()), pairs};
}

} // namespace

AdjacencyLists successors(const Graph &graph) {
    return neighbours(graph, &Graph::Edge::from, &Graph::Edge::to);
}

AdjacencyLists predecessors(const Graph &graph) {
    return neighbours(graph, &Graph::Edge::to, &Graph::Edge::from);
}

DepthFirstTree::DepthFirstTree(const AdjacencyLists &successors)
    : number(successors.count(), -1), last(successors.count()), parent(successors.count(), -1) {
    const int count = successors.count();
    std::vector<size_t> nextSlot(count);
    const auto discover = [&](int node) {
        number[node] = static_cast<int>(preorder.size());
        preorder.push_back(node);
    };
    const auto walkFrom = [&](int root) {
        if (number[root] >= 0)
            return;
        discover(root);
        for (int node = root; node >= 0;) {
            if (nextSlot[node] == successors[node].size()) {
                last[node] = static_cast<int>(preorder.size()) - 1;
                node = parent[node];
            } else if (const int next = successors[node][nextSlot[node]++]; number[next] < 0) {
                parent[next] = node;
                discover(next);
                node = next;
            }
        }
    };

    std::vector<bool> isTarget(count);
    for (int node = 0; node < count; ++node)
        for (const int next : successors[node])
            isTarget[next] = true;
    for (int node = 0; node < count; ++node)
        if (node == 0 || !isTarget[node])
            walkFrom(node);
    for (int node = 0; node < count; ++node)
        walkFrom(node);
}

AdjacencyLists childrenOf(const std::vector<int> &parents) {
    return groupIndices(static_cast<int>(parents.size()), parents.size(),
                        [&](int node) { return parents[node]; });
}

} // namespace irscope::layout
