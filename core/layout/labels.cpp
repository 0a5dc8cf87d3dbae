#include "layout/labels.h"

#include "layout/spacing.h"

#include <algorithm>
#include <cmath>

namespace irscope::layout {
namespace {

bool isLabel(const Size &size) {
    return size.width > 0 && size.height > 0;
}

/// Stacks the labels of parallel edges, in several columns if they are many, and gives the size of the whole.
Size stack(const Graph &graph, std::span<const int> edges, std::vector<Rect> &labels) {
    const int perColumn = std::max(4, static_cast<int>(std::ceil(std::sqrt(edges.size()))));
    Size whole;
    Point next;
    int inColumn = 0;
    for (const int edge : edges) {
        const Size &size = graph.edges[edge].label;
        if (!isLabel(size))
            continue;
        if (inColumn++ == perColumn) {
            inColumn = 1;
            next = {whole.width + 4 * spacing::label, 0};
        }
        labels[edge] = {next.x, next.y, size.width, size.height};
        next.y += size.height + 1;
        whole = {std::max(whole.width, std::ceil(labels[edge].right())),
                 std::max(whole.height, labels[edge].bottom())};
    }
    return whole;
}

} // namespace

double portReach(const Footprints &footprints, const Rows &rows, int vertex) {
    if (rows.vertices[vertex].node < 0)
        return 0;
    return std::max(0.0, std::floor(footprints.vertices[vertex].size.width / 2 - spacing::corner));
}

Footprints measure(const Graph &graph, const Rows &rows, const Order &order) {
    Footprints result;
    result.labels.resize(graph.edges.size());
    for (int wire = 0; wire < std::ssize(rows.wires); ++wire)
        result.wires.push_back({.labels = stack(graph, rows.edges[wire], result.labels)});

    for (int vertex = 0; vertex < std::ssize(rows.vertices); ++vertex) {
        const int node = rows.vertices[vertex].node;
        result.vertices.push_back({.size = node < 0 ? Size{spacing::gateWidth, 0} : graph.nodes[node]});
        const auto wires = order.outgoing[vertex];
        const double reach = portReach(result, rows, vertex);
        const double between = wires.size() == 2 ? spacing::lanes : 0;
        // Either wire must be able to leave from the middle, with the other and its label beside it.
        const bool fansOut = wires.size() > 2 || std::ranges::any_of(wires, [&](int wire) {
                                 return result.wires[wire].labels.width + between > reach;
                             });
        result.vertices.back().fansOut = fansOut;
        for (const int wire : wires)
            result.wires[wire].port = {-reach, reach};
        if (fansOut || wires.empty())
            continue;
        Footprints::OfWire &first = result.wires[wires.front()];
        Footprints::OfWire &last = result.wires[wires.back()];
        last.port.high -= last.labels.width;
        if (wires.size() == 2) {
            first.port = {first.port.low + first.labels.width, last.port.high - between};
            last.port.low = first.port.low + between;
        }
    }
    return result;
}

} // namespace irscope::layout
