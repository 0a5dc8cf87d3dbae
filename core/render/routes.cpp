#include "render/routes.h"

#include <QPainter>
#include <QPainterPath>

namespace irscope {
namespace {

constexpr double cornerRadius = 6;
constexpr double arrowLength = 8;

QPointF towards(QPointF from, QPointF to, double distance) {
    const double length = QLineF(from, to).length();
    return length == 0 ? from : from + (to - from) * std::min(distance / length, 1.0);
}

QPolygonF polygonOf(const Geometry::Route &route) {
    QPolygonF points;
    points.reserve(std::ssize(route.points));
    for (const Point &point : route.points)
        points << QPointF(point.x, point.y);
    return points;
}

} // namespace

QRectF boundsOf(const Geometry::Route &route) {
    return polygonOf(route).boundingRect().adjusted(-arrowLength, -arrowLength, arrowLength, arrowLength) |
           toQt(route.label);
}

void drawRoute(QPainter &painter, const Geometry::Route &route, const QPen &pen, bool detail) {
    QPolygonF points = polygonOf(route);
    if (points.size() < 2)
        return;
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    if (!detail && !route.curved) {
        painter.drawPolyline(points);
        return;
    }
    const QPointF tip = points.back();
    const QPointF base = points.back() = towards(tip, points[points.size() - 2], arrowLength);
    QPainterPath path(points.front());
    for (qsizetype i = 1; route.curved && i + 2 < points.size(); i += 3)
        path.cubicTo(points[i], points[i + 1], points[i + 2]);
    for (qsizetype i = 1; !route.curved && i + 1 < points.size(); ++i) {
        const double radius = std::min({cornerRadius, QLineF(points[i], points[i - 1]).length() / 2,
                                        QLineF(points[i], points[i + 1]).length() / 2});
        path.lineTo(towards(points[i], points[i - 1], radius));
        path.quadTo(points[i], towards(points[i], points[i + 1], radius));
    }
    path.lineTo(base);
    painter.drawPath(path);

    const double length = QLineF(tip, base).length();
    if (length == 0)
        return;
    const QPointF across = QPointF(tip.y() - base.y(), base.x() - tip.x()) * (4 / length);
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({tip, base + across, base - across}));
}

} // namespace irscope
