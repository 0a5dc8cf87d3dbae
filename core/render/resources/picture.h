/// A resource graph as a picture: the room that it needs, and how it is drawn.
#pragma once

#include "analysis/resources/graph.h"
#include "render/image.h"

#include <QRectF>

namespace irscope {

/// For Graphviz, with a group for each descriptor set. Sizes come from character counts and need no font.
[[nodiscard]] Graph measure(const ResourceGraph &graph);

struct ResourcePaintOptions {
    QRectF visible; ///< In the geometry's coordinates; empty for all of it.
    double zoom = 1;
    int selected = -1; ///< A node.
};

void paintResources(QPainter &painter, const ResourceGraph &graph, const Geometry &geometry,
                    const Theme &theme, const ResourcePaintOptions &look = {});

/// With its caption, if it has one. It refers to the graph and the geometry.
[[nodiscard]] Drawing drawingOf(const ResourceGraph &graph, const Geometry &geometry, const Theme &theme);

/// At most one of the two is not -1.
struct ResourceHit {
    int node = -1;
    int edge = -1;
};

/// The node at a point, or else the edge whose label is there or whose line is within `reach`.
[[nodiscard]] ResourceHit hitTest(const Geometry &geometry, QPointF point, double reach);

} // namespace irscope
