/// Measures, draws and hit-tests a resource graph: the functions and the GPU resources that they use.
#pragma once

#include "analysis/resources/graph.h"
#include "render/image.h"

#include <QRectF>

namespace irscope {

/// Returns the input for Graphviz, with a group per descriptor set. Sizes come from character counts.
[[nodiscard]] Graph measure(const ResourceGraph &graph);

struct ResourcePaintOptions {
    QRectF visible; ///< In the geometry's coordinates; empty for all of it.
    double zoom = 1;
    int selected = -1; ///< The index of the selected node, or -1.
};

void paintResources(QPainter &painter, const ResourceGraph &graph, const Geometry &geometry,
                    const Theme &theme, const ResourcePaintOptions &options = {});

/// Returns the graph and its caption as a Drawing. `graph` and `geometry` must outlive the result.
[[nodiscard]] Drawing drawingOf(const ResourceGraph &graph, const Geometry &geometry, const Theme &theme);

/// The index of a node or of an edge. The other field, or both, are -1.
struct ResourceHit {
    int node = -1;
    int edge = -1;
};

/// Returns the node at a point, or else the edge whose label is there or whose line is within `reach`.
[[nodiscard]] ResourceHit hitTest(const Geometry &geometry, QPointF point, double reach);

} // namespace irscope
