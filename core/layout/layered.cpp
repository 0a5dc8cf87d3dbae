#include "layout/layered.h"

#include "layout/cascades.h"
#include "layout/labels.h"
#include "layout/ordering.h"
#include "layout/outlook.h"
#include "layout/placement.h"
#include "layout/routing.h"
#include "layout/rows.h"
#include "layout/spines.h"

namespace irscope {

Geometry layOut(const Graph &graph) {
    using namespace layout;
    if (graph.nodes.empty())
        return {};

    // These stages see no sizes, which is what keeps the picture stable.
    Rows rows = assignRows(graph);
    Outlook outlook = lookAhead(rows);
    Order order = orderRows(rows, outlook);
    if (const auto stacked = findCascades(rows, outlook, order); !stacked.empty()) {
        rows = assignRows(graph, stacked);
        outlook = lookAhead(rows);
        order = orderRows(rows, outlook);
    }
    const std::vector<Spine> spines = findSpines(rows, outlook, order);

    const Footprints footprints = measure(graph, rows, order);
    return route(graph, rows, order, footprints, place(rows, order, spines, footprints));
}

} // namespace irscope
