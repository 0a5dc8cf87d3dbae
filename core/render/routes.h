/// Draws the edges of a laid-out graph.
#pragma once

#include "model/geometry.h"

#include <QPen>
#include <QRectF>

class QPainter;

namespace irscope {

[[nodiscard]] inline QRectF toQt(const Rect &rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

[[nodiscard]] QRectF boundsOf(const Geometry::Route &route);

/// Draws an edge with an arrowhead and rounded corners. Without `detail`, draws only the line.
void drawRoute(QPainter &painter, const Geometry::Route &route, const QPen &pen, bool detail = true);

} // namespace irscope
