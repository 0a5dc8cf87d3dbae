#include "layout/dominators.h"

#include "layout/traversal.h"

#include <algorithm>
#include <numeric>

namespace irscope {

// Lengauer and Tarjan's algorithm with path compression. All its arrays are in depth-first numbers.
std::vector<int> immediateDominators(const Graph &graph) {
    if (graph.nodes.empty())
        return {};
    const layout::DepthFirstTree walk(layout::successors(graph));
    const layout::AdjacencyLists predecessors = layout::predecessors(graph);
    const int reachable = walk.last[0] + 1;

    std::vector<int> semi(reachable);
    std::iota(semi.begin(), semi.end(), 0);
    std::vector<int> lowest = semi;
    std::vector<int> ancestor(reachable, -1);
    std::vector<int> path;
    const auto lowestOnPath = [&](int start) {
        for (int at = start; ancestor[at] >= 0 && ancestor[ancestor[at]] >= 0; at = ancestor[at])
            path.push_back(at);
        for (; !path.empty(); path.pop_back()) {
            const int at = path.back();
            if (semi[lowest[ancestor[at]]] < semi[lowest[at]])
                lowest[at] = lowest[ancestor[at]];
            ancestor[at] = ancestor[ancestor[at]];
        }
        return lowest[start];
    };

    std::vector<int> dominator(reachable);
    std::vector<int> firstWaiting(reachable, -1);
    std::vector<int> nextWaiting(reachable, -1);
    for (int at = reachable - 1; at > 0; --at) {
        const int node = walk.preorder[at];
        for (const int from : predecessors[node])
            if (walk.isReachable(from))
                semi[at] = std::min(semi[at], semi[lowestOnPath(walk.number[from])]);
        nextWaiting[at] = std::exchange(firstWaiting[semi[at]], at);

        const int parent = walk.number[walk.parent[node]];
        ancestor[at] = parent;
        for (int below = std::exchange(firstWaiting[parent], -1); below >= 0; below = nextWaiting[below]) {
            const int candidate = lowestOnPath(below);
            dominator[below] = semi[candidate] < semi[below] ? candidate : parent;
        }
    }

    std::vector<int> result(graph.nodes.size(), -1);
    for (int at = 1; at < reachable; ++at) {
        if (dominator[at] != semi[at])
            dominator[at] = dominator[dominator[at]];
        result[walk.preorder[at]] = walk.preorder[dominator[at]];
    }
    return result;
}

} // namespace irscope
