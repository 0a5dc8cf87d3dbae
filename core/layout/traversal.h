/// Adjacency lists and depth-first search for the layout's graph analyses. Nothing here is recursive.
#pragma once

#include "model/geometry.h"

#include <span>
#include <utility>
#include <vector>

namespace irscope::layout {

/// A list of numbers for each of the keys 0 to count - 1, all in one allocation.
class AdjacencyLists {
public:
    AdjacencyLists() = default;
    /// Builds the lists from (key, value) pairs. Each list keeps the order of its values.
    AdjacencyLists(int count, const std::vector<std::pair<int, int>> &pairs);

    [[nodiscard]] std::span<const int> operator[](int key) const {
        return {values.data() + starts[key], values.data() + starts[key + 1]};
    }
    [[nodiscard]] std::span<int> operator[](int key) {
        return {values.data() + starts[key], values.data() + starts[key + 1]};
    }
    [[nodiscard]] int count() const { return static_cast<int>(starts.size()) - 1; }

private:
    std::vector<int> starts{0};
    std::vector<int> values;
};

/// Lists each index below `size` under its key, which is below `count`. An index with key -1 is left out.
[[nodiscard]] AdjacencyLists groupIndices(int count, std::size_t size, const auto &keyOf) {
    std::vector<std::pair<int, int>> pairs;
    for (int index = 0; index < static_cast<int>(size); ++index)
        if (const int key = keyOf(index); key >= 0)
            pairs.emplace_back(key, index);
    return {count, pairs};
}

[[nodiscard]] AdjacencyLists successors(const Graph &graph);
[[nodiscard]] AdjacencyLists predecessors(const Graph &graph);

/// A depth-first forest over all nodes, taking successors in slot order. Its roots are the entry, then the
/// nodes without predecessors, then whatever is left, so numbering matters only among unreachable nodes.
struct DepthFirstTree {
    explicit DepthFirstTree(const AdjacencyLists &successors);

    std::vector<int> preorder; ///< The nodes, in the order of their discovery.
    std::vector<int> number;   ///< Per node, its index in `preorder`.
    std::vector<int> last;     ///< Per node, the highest number in its subtree.
    std::vector<int> parent;   ///< Per node; -1 for a root.

    /// Every node is its own ancestor.
    [[nodiscard]] bool isAncestor(int above, int below) const {
        return number[above] <= number[below] && number[below] <= last[above];
    }
    [[nodiscard]] bool isReachable(int node) const { return number[node] <= last[0]; }
};

/// Returns the children of each node of a forest, given each node's parent (-1 for a root).
[[nodiscard]] AdjacencyLists childrenOf(const std::vector<int> &parents);

} // namespace irscope::layout
