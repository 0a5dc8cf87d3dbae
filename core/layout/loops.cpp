#include "layout/loops.h"

#include "layout/dominators.h"
#include "layout/traversal.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace irscope {
namespace {

/// Finds loops from the inside out, after Havlak: each is collapsed into its header once it is known.
class LoopSearch {
public:
    explicit LoopSearch(const Graph &graph)
        : walk(layout::successors(graph)), dominance(layout::childrenOf(immediateDominators(graph))),
          predecessors(layout::predecessors(graph)), collapsedInto(graph.nodes.size()),
          outermostAt(graph.nodes.size(), -1), sideEntries(graph.nodes.size()) {
        std::iota(collapsedInto.begin(), collapsedInto.end(), 0);
        forest.innermost.assign(graph.nodes.size(), -1);
    }

    /// Returns inner loops before outer loops, with `depth` and `nodes` not yet set.
    LoopForest run() && {
        for (const int header : std::views::reverse(walk.preorder)) {
            std::vector<int> dominated;
            std::vector<int> others;
            for (const int from : predecessors[header]) {
                if (!walk.isAncestor(header, from))
                    continue;
                const bool natural = walk.isReachable(header) && dominance.isAncestor(header, from);
                (natural ? dominated : others).push_back(from);
            }
            collapse(header, std::move(dominated), false);
            collapse(header, std::move(others), true);
        }
        return std::move(forest);
    }

private:
    int representative(int node) {
        while (collapsedInto[node] != node)
            node = collapsedInto[node] = collapsedInto[collapsedInto[node]];
        return node;
    }

    void adopt(int node, int loop) {
        (outermostAt[node] >= 0 ? forest.loops[outermostAt[node]].parent : forest.innermost[node]) = loop;
    }

    /// Creates a loop from the header's DFS descendants that reach a node in `pending`.
    void collapse(int header, std::vector<int> pending, bool irreducible) {
        if (pending.empty())
            return;
        const int loop = static_cast<int>(forest.loops.size());
        forest.loops.push_back({.header = header, .irreducible = irreducible});
        adopt(header, loop);
        outermostAt[header] = loop;
        const auto follow = [&](int from) {
            (walk.isAncestor(header, from) ? pending : sideEntries[header]).push_back(from);
        };
        while (!pending.empty()) {
            const int node = representative(pending.back());
            pending.pop_back();
            if (node == header)
                continue;
            collapsedInto[node] = header;
            adopt(node, loop);
            std::ranges::for_each(predecessors[node], follow);
            std::ranges::for_each(std::exchange(sideEntries[node], {}), follow);
        }
    }

    layout::DepthFirstTree walk;
    layout::DepthFirstTree dominance;
    layout::AdjacencyLists predecessors;
    std::vector<int> collapsedInto;
    std::vector<int> outermostAt;              ///< Per header, the largest of its loops so far.
    std::vector<std::vector<int>> sideEntries; ///< Per header, the sources of other entries to its loops.
    LoopForest forest;
};

} // namespace

LoopForest findLoops(const Graph &graph) {
    LoopForest forest = LoopSearch(graph).run();
    const int last = static_cast<int>(forest.loops.size()) - 1;
    std::ranges::reverse(forest.loops);
    for (CfgLoop &loop : forest.loops) {
        if (loop.parent < 0)
            continue;
        loop.parent = last - loop.parent;
        loop.depth = forest.loops[loop.parent].depth + 1;
    }
    for (int node = 0; node < std::ssize(forest.innermost); ++node) {
        int &innermost = forest.innermost[node];
        if (innermost >= 0)
            innermost = last - innermost;
        for (int loop = innermost; loop >= 0; loop = forest.loops[loop].parent)
            forest.loops[loop].nodes.push_back(node);
    }
    return forest;
}

} // namespace irscope
