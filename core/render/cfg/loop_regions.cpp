#include "render/cfg/loop_regions.h"

#include "layout/loops.h"

#include <algorithm>
#include <optional>

namespace irscope {
namespace {

LoopForest loopsWithout(const CfgDiff &cfg, std::optional<ChangeKind> omitted) {
    Graph graph{std::vector<Size>(cfg.blocks.size())};
    for (const CfgEdge &edge : cfg.edges)
        if (cfg.side != CfgSide::Merged || edge.changeKind != omitted)
            graph.edges.push_back({edge.from, edge.to});
    return findLoops(graph);
}

/// Returns the index of the innermost cycle that contains the whole loop, or -1.
int cycleAround(const CfgLoop &loop, const LoopForest &cycles) {
    int cycle = cycles.innermost[loop.header];
    for (const int node : loop.nodes)
        while (cycle >= 0 && !std::ranges::binary_search(cycles.loops[cycle].nodes, node))
            cycle = cycles.loops[cycle].parent;
    return cycle;
}

/// An irreducible loop and the natural loop of its header count as one.
bool sharesHeaderWithParent(const CfgLoop &loop, const LoopForest &forest) {
    return loop.parent >= 0 && forest.loops[loop.parent].header == loop.header;
}

} // namespace

std::vector<Geometry::Region> shadedRegions(const CfgDiff &cfg, const Geometry &geometry) {
    if (geometry.regions.empty())
        return {};
    const LoopForest cycles = loopsWithout(cfg, std::nullopt);
    const LoopForest after = loopsWithout(cfg, ChangeKind::Removed);
    const LoopForest before = loopsWithout(cfg, ChangeKind::Added);
    std::vector<bool> isShaded(cycles.loops.size());
    const auto shade = [&](const CfgLoop &loop, const LoopForest &forest) {
        if (const int cycle = cycleAround(loop, cycles); cycle >= 0 && !sharesHeaderWithParent(loop, forest))
            isShaded[cycle] = true;
    };
    for (const CfgLoop &loop : after.loops)
        shade(loop, after);
    // An old loop lives on if one of its blocks is still in a loop that is nested as deeply.
    for (const CfgLoop &loop : before.loops)
        if (std::ranges::none_of(loop.nodes, [&](int node) {
                return after.innermost[node] >= 0 && after.loops[after.innermost[node]].depth >= loop.depth;
            }))
            shade(loop, before);

    std::vector<Geometry::Region> regions;
    for (std::size_t i = 0; i < std::min(isShaded.size(), geometry.regions.size()); ++i)
        if (isShaded[i])
            regions.push_back(geometry.regions[i]);
    return regions;
}

} // namespace irscope
