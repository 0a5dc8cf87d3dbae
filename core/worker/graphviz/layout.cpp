#include "worker/graphviz/layout.h"

#include <graphviz/gvc.h>

#include <algorithm>
#include <memory>
#include <string>

namespace irscope {
namespace {

constexpr double pointsPerInch = 72;

void set(void *object, std::string name, std::string value) {
    std::string none;
    agsafeset(object, name.data(), value.data(), none.data());
}

/// Reserves the label's width with dummy text. A Courier character is 0.6 of the font size wide.
void reserveLabelSpace(void *object, Size label) {
    set(object, "fontname", "Courier");
    set(object, "fontsize", "10");
    set(object, "label", std::string(static_cast<std::size_t>(label.width / 6) + 1, 'x'));
}

/// Turns Graphviz's coordinates, in which y grows upwards, into ours.
struct Frame {
    boxf bounds;

    Point operator()(pointf point) const { return {point.x - bounds.LL.x, bounds.UR.y - point.y}; }
    [[nodiscard]] Rect around(pointf centre, Size size) const {
        const Point middle = (*this)(centre);
        return {middle.x - size.width / 2, middle.y - size.height / 2, size.width, size.height};
    }
};

Geometry::Route routeOf(Agedge_t *edge, Size label, const Frame &frame, bool sideways) {
    Geometry::Route route{.curved = true};
    if (!ED_spl(edge) || ED_spl(edge)->size == 0)
        return route;
    const bezier &curve = ED_spl(edge)->list[0];
    for (std::size_t i = 0; i < static_cast<std::size_t>(curve.size); ++i)
        route.points.push_back(frame(curve.list[i]));
    // The curve stops at the arrow's base.
    if (curve.eflag)
        route.points.insert(route.points.end(), {route.points.back(), route.points.back(), frame(curve.ep)});
    const pointf from = ND_coord(agtail(edge));
    const pointf to = ND_coord(aghead(edge));
    route.back = sideways ? to.x <= from.x : to.y >= from.y;
    if (ED_label(edge))
        route.label = frame.around(ED_label(edge)->pos, label);
    return route;
}

} // namespace

Result<Geometry> layOutWithDot(const Graph &graph) {
    static GVC_t *const context = gvContext();
    std::string name = "g";
    const std::unique_ptr<Agraph_t, int (*)(Agraph_t *)> dot(agopen(name.data(), Agdirected, nullptr),
                                                             agclose);
    set(dot.get(), "nodesep", "0.35");
    set(dot.get(), "ranksep", "0.45");
    if (graph.sideways)
        set(dot.get(), "rankdir", "LR");
    if (graph.compact) {
        set(dot.get(), "nodesep", "0.2");
        set(dot.get(), "ranksep", "0.25");
    }

    std::vector<Agnode_t *> nodes;
    for (const Size &size : graph.nodes) {
        name = std::to_string(nodes.size());
        Agnode_t *node = nodes.emplace_back(agnode(dot.get(), name.data(), 1));
        set(node, "shape", "box");
        set(node, "label", "");
        set(node, "fixedsize", "true");
        set(node, "width", std::to_string(size.width / pointsPerInch));
        set(node, "height", std::to_string(size.height / pointsPerInch));
    }
    std::vector<Agedge_t *> edges;
    for (const Graph::Edge &wanted : graph.edges) {
        Agedge_t *edge =
            edges.emplace_back(agedge(dot.get(), nodes[wanted.from], nodes[wanted.to], nullptr, 1));
        if (wanted.label.width > 0)
            reserveLabelSpace(edge, wanted.label);
    }
    std::vector<Agraph_t *> clusters;
    for (const Graph::Group &group : graph.groups) {
        name = "cluster" + std::to_string(clusters.size());
        Agraph_t *cluster = clusters.emplace_back(agsubg(dot.get(), name.data(), 1));
        reserveLabelSpace(cluster, group.label);
        for (const int node : group.nodes)
            agsubnode(cluster, nodes[node], 1);
    }
    if (gvLayout(context, dot.get(), "dot") != 0)
        return Failure{"Graphviz could not lay out the graph; is its dot plugin installed?",
                       Failure::Kind::CompilerCrash};

    const Frame frame{GD_bb(dot.get())};
    Geometry geometry{.size = {frame.bounds.UR.x - frame.bounds.LL.x, frame.bounds.UR.y - frame.bounds.LL.y}};
    for (std::size_t i = 0; i < nodes.size(); ++i)
        geometry.nodes.push_back(frame.around(ND_coord(nodes[i]), graph.nodes[i]));
    for (std::size_t i = 0; i < edges.size(); ++i)
        geometry.edges.push_back(routeOf(edges[i], graph.edges[i].label, frame, graph.sideways));
    for (Agraph_t *cluster : clusters) {
        const boxf box = GD_bb(cluster);
        const Point corner = frame({box.LL.x, box.UR.y});
        geometry.groups.push_back({corner.x, corner.y, box.UR.x - box.LL.x, box.UR.y - box.LL.y});
    }
    gvFreeLayout(context, dot.get());
    return geometry;
}

} // namespace irscope
