#include "layout/layered.h"

#include "layout/chains.h"
#include "layout/dominance_info.h"
#include "layout/exit_stacking.h"
#include "layout/labels.h"
#include "layout/ordering.h"
#include "layout/placement.h"
#include "layout/routing.h"
#include "layout/rows.h"

namespace irscope {

Geometry layOut(const Graph &graph) {
    using namespace layout;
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
