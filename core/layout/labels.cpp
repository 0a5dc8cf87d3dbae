#include "layout/phases.h"
#include "layout/spacing.h"

#include <algorithm>
#include <cmath>

namespace irscope::layout {
namespace {

bool isLabel(const Size &size) {
    return size.width > 0 && size.height > 0;
}

/// Stacks the labels of parallel edges, in several columns if there are many. Returns their total size.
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

double portReach(const Extents &extents, const Rows &rows, int vertex) {
    if (rows.vertices[vertex].node < 0)
        return 0;
    return std::max(0.0, std::floor(extents.vertices[vertex].size.width / 2 - spacing::corner));
}

Extents measure(const Graph &graph, const Rows &rows, const RowOrder &order) {
    Extents result;
    result.labels.resize(graph.edges.size());
    for (int bundle = 0; bundle < std::ssize(rows.bundles); ++bundle)
        result.bundles.push_back({.labels = stack(graph, rows.edges[bundle], result.labels)});

    for (int vertex = 0; vertex < std::ssize(rows.vertices); ++vertex) {
        const int node = rows.vertices[vertex].node;
        result.vertices.push_back({.size = node < 0 ? Size{spacing::gateWidth, 0} : graph.nodes[node]});
        const auto bundles = order.outgoing[vertex];
        const double reach = portReach(result, rows, vertex);
        const double between = bundles.size() == 2 ? spacing::lanes : 0;
        // Either bundle must be able to leave from the centre, with the other and its label beside it.
        const bool fansOut = bundles.size() > 2 || std::ranges::any_of(bundles, [&](int bundle) {
                                 return result.bundles[bundle].labels.width + between > reach;
                             });
        result.vertices.back().fansOut = fansOut;
        for (const int bundle : bundles)
            result.bundles[bundle].port = {-reach, reach};
        if (fansOut || bundles.empty())
            continue;
        Extents::BundleExtent &first = result.bundles[bundles.front()];
        Extents::BundleExtent &last = result.bundles[bundles.back()];
        last.port.high -= last.labels.width;
        if (bundles.size() == 2) {
            first.port = {first.port.low + first.labels.width, last.port.high - between};
            last.port.low = first.port.low + between;
        }
    }
    return result;
}

} // namespace irscope::layout
