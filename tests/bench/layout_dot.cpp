#include "layout_dot.h"

#include <graphviz/gvc.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace irscope::workbench {
namespace {

constexpr double pointsPerInch = 72;

std::string dotText(const Graph &graph) {
    std::string text = "digraph { node [shape=box, fixedsize=true, label=\"\"];\n";
    for (size_t node = 0; node < graph.nodes.size(); ++node)
        text += std::to_string(node) + " [width=" + std::to_string(graph.nodes[node].width / pointsPerInch) +
                ", height=" + std::to_string(graph.nodes[node].height / pointsPerInch) + "];\n";
    for (const Graph::Edge &edge : graph.edges)
        text += std::to_string(edge.from) + " -> " + std::to_string(edge.to) + ";\n";
    return text + "}";
}

} // namespace

Geometry layOutWithDot(const Graph &graph) {
    static GVC_t *const context = gvContext();
    const std::unique_ptr<Agraph_t, decltype(&agclose)> dot(agmemread(dotText(graph).c_str()), agclose);
    if (!dot || gvLayout(context, dot.get(), "dot") != 0)
        throw std::runtime_error("dot failed");

    Geometry geometry{.size = {GD_bb(dot.get()).UR.x, GD_bb(dot.get()).UR.y}};
    const auto flipped = [&](pointf point) { return Point{point.x, geometry.size.height - point.y}; };
    for (Agnode_t *node = agfstnode(dot.get()); node; node = agnxtnode(dot.get(), node)) {
        const Size size = graph.nodes[geometry.nodes.size()];
        const Point middle = flipped(ND_coord(node));
        geometry.nodes.push_back(
            {middle.x - size.width / 2, middle.y - size.height / 2, size.width, size.height});
        for (Agedge_t *edge = agfstout(dot.get(), node); edge; edge = agnxtout(dot.get(), edge)) {
            Geometry::Route &route = geometry.edges.emplace_back(Geometry::Route{.curved = true});
            if (const splines *curves = ED_spl(edge))
                for (size_t at = 0; at < static_cast<size_t>(curves->list->size); ++at)
                    route.points.push_back(flipped(curves->list->list[at]));
        }
    }
    gvFreeLayout(context, dot.get());
    return geometry;
}

} // namespace irscope::workbench
