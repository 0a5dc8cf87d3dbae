#include "render/resources/picture.h"

#include "render/resources/labels.h"
#include "render/routes.h"

#include <QPainter>
#include <QPainterPath>

namespace irscope {
namespace {

using NodeKind = ResourceNode::Kind;

constexpr int fontPixels = 12;
constexpr double advance = 7.2;
constexpr double rowHeight = 15;
constexpr double baseline = 11.5;
constexpr Size padding{8, 4};
constexpr int widestRow = 36;
constexpr double zoomForText = 0.25;

double widthOf(const QString &text) {
    return advance * displayColumns(text);
}

QStringList shownRows(const ResourceNode &node) {
    QStringList rows = rowsOf(node);
    for (QString &row : rows)
        if (row.size() > widestRow)
            row = row.left(widestRow - 1) + "…";
    return rows;
}

class ResourcePainter {
public:
    ResourcePainter(QPainter &painter, const ResourceGraph &graph, const Geometry &geometry,
                    const Theme &theme, const ResourcePaintOptions &options)
        : painter_(painter), graph_(graph), geometry_(geometry), theme_(theme), options_(options) {
        bold_.setBold(true);
    }

    void paint() {
        painter_.setRenderHint(QPainter::Antialiasing);
        const std::vector<DescriptorSet> sets = setsOf(graph_);
        for (std::size_t i = 0; i < sets.size(); ++i)
            paintFrame(toQt(geometry_.groups[i]));
        // Removed edges are drawn first and added edges last, on top.
        for (const ChangeKind changeKind :
             {ChangeKind::Removed, ChangeKind::Same, ChangeKind::Changed, ChangeKind::Added})
            for (std::size_t i = 0; i < graph_.edges.size(); ++i)
                if (graph_.edges[i].changeKind == changeKind && isVisible(boundsOf(geometry_.edges[i])))
                    drawRoute(painter_, geometry_.edges[i], penOf(graph_.edges[i]));
        for (std::size_t i = 0; i < sets.size(); ++i)
            paintLabel(sets[i].title, toQt(geometry_.groups[i]).topLeft() + QPointF(8, 4), theme_.loop, bold_,
                       frameColour());
        for (std::size_t i = 0; i < graph_.edges.size(); ++i)
            paintLabel(graph_.edges[i], toQt(geometry_.edges[i].label));
        for (int i = 0; i < std::ssize(graph_.nodes); ++i)
            if (isVisible(toQt(geometry_.nodes[i])))
                paintNode(i);
    }

private:
    [[nodiscard]] bool isVisible(const QRectF &bounds) const {
        return options_.visible.isEmpty() || options_.visible.intersects(bounds);
    }
    [[nodiscard]] QColor frameColour() const { return theme_.tint(theme_.loop, 0.12F); }

    [[nodiscard]] QPen penOf(const ResourceEdge &edge) const {
        const bool isHighlighted = edge.from == options_.selected || edge.to == options_.selected;
        const bool isCall = edge.kind == ResourceEdge::Kind::Call;
        if (edge.changeKind == ChangeKind::Removed)
            return {theme_.tint(theme_.removed, 0.55F), 1.3, Qt::DashLine, Qt::FlatCap};
        const QColor colour = edge.changeKind != ChangeKind::Same ? theme_.of(edge.changeKind)
                              : isHighlighted                     ? theme_.accent
                              : isCall                            ? theme_.dimText
                                                                  : theme_.loop;
        const bool isIdle = edge.kind == ResourceEdge::Kind::Address ||
                            (edge.kind == ResourceEdge::Kind::Use && !edge.uses.touches());
        const double width = edge.changeKind == ChangeKind::Added && !isIdle ? 2.6
                             : isHighlighted                                 ? 1.8
                                                                             : 1.3;
        return {colour, width, isIdle ? Qt::DotLine : Qt::SolidLine, Qt::FlatCap};
    }

    void paintFrame(const QRectF &box) {
        painter_.setBrush(frameColour());
        painter_.setPen(theme_.tint(theme_.loop, 0.5F));
        painter_.drawRoundedRect(box, 8, 8);
    }

    void paintLabel(const QString &text, QPointF corner, const QColor &colour, const QFont &font,
                    const QColor &behind) {
        if (options_.zoom < zoomForText)
            return;
        if (behind.isValid())
            painter_.fillRect(QRectF(corner, QSizeF(widthOf(text), rowHeight)), behind);
        painter_.setFont(font);
        painter_.setPen(colour);
        painter_.drawText(corner + QPointF(0, baseline), text);
    }

    void paintLabel(const ResourceEdge &edge, const QRectF &box) {
        if (box.isEmpty() || !isVisible(box))
            return;
        const QColor colour = edge.changeKind != ChangeKind::Same ? theme_.of(edge.changeKind)
                              : edge.uses.touches()               ? theme_.text
                                                                  : theme_.dimText;
        paintLabel(labelOf(edge), box.topLeft() + QPointF(2, 0), colour, plain_, {});
    }

    /// Draws a function as a box (double for an entry point), a parameter rounded, a resource with a band.
    void paintNode(int index) {
        const ResourceNode &node = graph_.nodes[index];
        const QRectF box = toQt(geometry_.nodes[index]);
        const bool isGone = node.changeKind == ChangeKind::Removed;
        const QColor own = node.isFunction() ? theme_.dimText : theme_.loop;
        const QColor colour = node.collides                         ? theme_.removed
                              : isGone                              ? theme_.tint(theme_.removed, 0.65F)
                              : node.changeKind != ChangeKind::Same ? theme_.of(node.changeKind)
                                                                    : own;
        const double radius = node.kind == NodeKind::Parameter ? 14 : 2;
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(theme_.background);
        painter_.drawRoundedRect(box, radius, radius);
        if (node.kind == NodeKind::Resource)
            painter_.fillRect(QRectF(box.topLeft(), QSizeF(box.width(), padding.height + rowHeight)),
                              theme_.tint(colour, 0.22F));
        const bool isStressed = node.collides || (node.changeKind != ChangeKind::Same && !isGone);
        painter_.setBrush(Qt::NoBrush);
        painter_.setPen(QPen(colour, isStressed ? 2 : 1.1,
                             isGone                            ? Qt::DashLine
                             : node.kind == NodeKind::External ? Qt::DotLine
                                                               : Qt::SolidLine));
        painter_.drawRoundedRect(box, radius, radius);
        if (node.kind == NodeKind::Entry)
            painter_.drawRect(box.adjusted(2.5, 2.5, -2.5, -2.5));
        if (index == options_.selected) {
            painter_.setPen(QPen(theme_.accent, 2.5));
            painter_.drawRoundedRect(box.adjusted(-3, -3, 3, 3), radius + 3, radius + 3);
        }
        paintRows(node, box);
    }

    void paintRows(const ResourceNode &node, const QRectF &box) {
        const QStringList rows = shownRows(node);
        const bool isFaded = node.changeKind == ChangeKind::Removed || node.kind == NodeKind::External;
        for (int row = 0; row < rows.size(); ++row) {
            const bool isCollision = node.collides && row == rows.size() - 1;
            const QColor colour = isCollision                          ? theme_.removed
                                  : row >= rows.size() - notesOf(node) ? theme_.of(node.changeKind)
                                  : isFaded || row > 0                 ? theme_.dimText
                                                                       : theme_.text;
            const double left =
                node.kind == NodeKind::Resource ? padding.width : (box.width() - widthOf(rows[row])) / 2;
            paintLabel(rows[row], box.topLeft() + QPointF(left, padding.height + row * rowHeight), colour,
                       (row == 0 && !isFaded) || isCollision ? bold_ : plain_, {});
        }
    }

    QPainter &painter_;
    const ResourceGraph &graph_;
    const Geometry &geometry_;
    const Theme &theme_;
    const ResourcePaintOptions &options_;
    const QFont plain_ = codeFont(fontPixels);
    QFont bold_ = plain_;
};

} // namespace

Graph measure(const ResourceGraph &graph) {
    Graph sizes{.sideways = runsSideways(graph), .compact = true};
    for (const ResourceNode &node : graph.nodes) {
        const QStringList rows = shownRows(node);
        double width = 0;
        for (const QString &row : rows)
            width = std::max(width, widthOf(row));
        sizes.nodes.push_back(
            {width + 2 * padding.width, static_cast<double>(rows.size()) * rowHeight + 2 * padding.height});
    }
    for (const ResourceEdge &edge : graph.edges) {
        const QString label = labelOf(edge);
        sizes.edges.push_back(
            {edge.from, edge.to, label.isEmpty() ? Size() : Size{widthOf(label) + 4, rowHeight}});
    }
    for (DescriptorSet &set : setsOf(graph))
        sizes.groups.push_back({std::move(set.nodes), {widthOf(set.title), rowHeight}});
    return sizes;
}

void paintResources(QPainter &painter, const ResourceGraph &graph, const Geometry &geometry,
                    const Theme &theme, const ResourcePaintOptions &options) {
    ResourcePainter(painter, graph, geometry, theme, options).paint();
}

Drawing drawingOf(const ResourceGraph &graph, const Geometry &geometry, const Theme &theme) {
    const QString caption = graph.nodes.empty() ? "No functions or resources" : captionOf(graph);
    const double top = caption.isEmpty() ? 0 : 2 * rowHeight;
    return {"Resources",
            {std::max(geometry.size.width, widthOf(caption)), geometry.size.height + top},
            theme.panel,
            [&graph, &geometry, theme, caption, top](QPainter &painter, double zoom) {
                painter.setFont(codeFont(fontPixels));
                painter.setPen(theme.text);
                painter.drawText(QPointF(0, baseline), caption);
                painter.translate(0, top);
                paintResources(painter, graph, geometry, theme, {.zoom = zoom});
            }};
}

ResourceHit hitTest(const Geometry &geometry, QPointF point, double reach) {
    for (int i = 0; i < std::ssize(geometry.nodes); ++i)
        if (toQt(geometry.nodes[i]).contains(point))
            return {.node = i};
    for (int i = 0; i < std::ssize(geometry.edges); ++i)
        if (toQt(geometry.edges[i].label).contains(point))
            return {.edge = i};
    QPainterPathStroker stroker;
    stroker.setWidth(2 * reach);
    for (int i = 0; i < std::ssize(geometry.edges); ++i) {
        const Geometry::Route &route = geometry.edges[i];
        if (route.points.empty() || !boundsOf(route).contains(point))
            continue;
        const auto at = [&](std::size_t n) { return QPointF(route.points[n].x, route.points[n].y); };
        QPainterPath path(at(0));
        for (std::size_t n = 1; n + 2 < route.points.size(); n += 3)
            path.cubicTo(at(n), at(n + 1), at(n + 2));
        if (stroker.createStroke(path).contains(point))
            return {.edge = i};
    }
    return {};
}

} // namespace irscope
