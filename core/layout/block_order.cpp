#include "layout/block_order.h"

#include "layout/loops.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace irscope {
namespace {

using Arc = BlockOrder::Arc;

/// Assigns a lane to each arc. Returns the number of lanes.
int assignLanes(std::vector<Arc> &arcs) {
    std::ranges::sort(
        arcs, {}, [](const Arc &arc) { return std::array{std::abs(arc.to - arc.from), arc.from, arc.to}; });
    std::vector<std::map<int, int>> lanes; // Each maps the top of an arc to its bottom.
    for (Arc &arc : arcs) {
        if (arc.kind == Arc::Kind::FallThrough)
            continue;
        const int top = std::min(arc.from, arc.to);
        const int bottom = std::max(arc.from, arc.to);
        const auto free = std::ranges::find_if(lanes, [&](const std::map<int, int> &lane) {
            const auto below = lane.upper_bound(bottom);
            return below == lane.begin() || std::prev(below)->second < top;
        });
        arc.lane = static_cast<int>(free - lanes.begin());
        (free == lanes.end() ? lanes.emplace_back() : *free)[top] = bottom;
    }
    return static_cast<int>(lanes.size());
}

} // namespace

BlockOrder analyseOrder(const Graph &graph) {
    BlockOrder order;
    std::set<std::pair<int, int>> seen;
    for (const Graph::Edge &edge : graph.edges) {
        if (!seen.emplace(edge.from, edge.to).second)
            continue;
        const Arc::Kind kind = edge.to == edge.from + 1 ? Arc::Kind::FallThrough
                               : edge.to > edge.from    ? Arc::Kind::Forward
                                                        : Arc::Kind::Backward;
        order.arcs.push_back({edge.from, edge.to, kind});
        order.fallThroughs += kind == Arc::Kind::FallThrough;
        order.backwardJumps += kind == Arc::Kind::Backward;
    }
    order.lanes = assignLanes(order.arcs);

    for (CfgLoop &loop : findLoops(graph).loops) {
        if (loop.irreducible)
            continue;
        std::ranges::sort(loop.nodes);
        for (const int node : loop.nodes) {
            const bool opens = node == loop.nodes.front();
            if (opens || order.brackets.back().last + 1 != node)
                order.brackets.push_back({node, node, loop.depth, loop.header, opens});
            order.brackets.back().last = node;
            order.brackets.back().closes = node == loop.nodes.back();
        }
        order.splitLoops += !order.brackets.back().opens;
        order.depth = std::max(order.depth, loop.depth);
    }
    return order;
}

} // namespace irscope
