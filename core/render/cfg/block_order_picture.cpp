#include "render/cfg/block_order_picture.h"

#include "analysis/cfg/cfg_diff.h"
#include "render/routes.h"
#include "syntax/machine_text.h"

#include <QPainter>
#include <QPainterPath>

#include <unordered_map>

namespace irscope {
namespace {

using Column = BlockOrderPicture::Column;
using Arc = BlockOrder::Arc;

constexpr double rowHeight = BlockOrderPicture::rowHeight;
constexpr double ribbonWidth = 34;
constexpr double bracketStep = 5;
constexpr double margin = 6;

Column columnOf(const Listing &listing, const Listing &other) {
    const auto rowsOf = [](const Listing &of) {
        std::unordered_map<ValueId, int> rows;
        for (const ListedBlock &block : of.blocks)
            rows.emplace(block.id, rows.size());
        return rows;
    };
    const auto rows = rowsOf(listing);
    const auto partners = rowsOf(other);
    Column column;
    Graph graph{.nodes = std::vector<Size>(listing.blocks.size())};
    for (const ListedBlock &block : listing.blocks) {
        column.entries.push_back(
            {block.id, displayName(block.name), partners.contains(block.id) ? partners.at(block.id) : -1});
        column.entries.back().source = displayName(sourceBlockOf(listing, block));
        for (const ListedBlock::Successor &successor : block.successors) {
            if (!rows.contains(successor.target))
                continue;
            graph.edges.push_back({rows.at(block.id), rows.at(successor.target)});
            if (successor.probability >= 0 && block.successors.size() > 1)
                column.entries.back().probabilities[rows.at(successor.target)] += successor.probability;
        }
    }
    column.order = analyseOrder(graph);
    return column;
}

/// Draws one column. From the middle outwards: block names, loop brackets, then arcs for the edges.
class ColumnPainter {
public:
    ColumnPainter(QPainter &painter, const Column &column, bool isAfter, const QRectF &visible,
                  const Theme &theme, int depth, int lanes)
        : painter_(painter), column_(column), isAfter_(isAfter), visible_(visible), theme_(theme) {
        const double room = (visible.width() - ribbonWidth) / 2 - margin;
        const double arcs = std::min(14 + lanes * 7.0, room * 0.25);
        depthShown_ = std::min(depth, 4);
        laneStep_ = (arcs - 14) / std::max(lanes, 1);
        names_ = room - arcs - depthShown_ * bracketStep;
    }

    void paint(ValueId selected) {
        int selectedRow = -1;
        for (int row = 0; row < std::ssize(column_.entries); ++row) {
            if (column_.entries[row].id == selected)
                selectedRow = row;
            if (isVisible(row, row))
                paintName(row, row == selectedRow);
        }
        for (const BlockOrder::Bracket &bracket : column_.order.brackets)
            if (bracket.depth <= depthShown_ && isVisible(bracket.first, bracket.last))
                paintBracket(bracket);
        // In a long function, the arcs that only pass through the view would merge into one band.
        for (const Arc &arc : column_.order.arcs)
            if (const bool isOwn = arc.from == selectedRow || arc.to == selectedRow;
                isOwn ? isVisible(std::min(arc.from, arc.to), std::max(arc.from, arc.to))
                      : isVisible(arc.from, arc.from) || isVisible(arc.to, arc.to))
                paintArc(arc, isOwn);
    }

private:
    [[nodiscard]] double x(double outwards) const {
        return visible_.center().x() + (isAfter_ ? 1 : -1) * (ribbonWidth / 2 + outwards);
    }
    [[nodiscard]] bool isVisible(int first, int last) const {
        return (last + 1) * rowHeight >= visible_.top() && first * rowHeight <= visible_.bottom();
    }

    void paintName(int row, bool selected) {
        const Column::Entry &entry = column_.entries[row];
        const LineChange mark = entry.partner < 0 ? (isAfter_ ? LineChange::Added : LineChange::Removed)
                                : entry.moved     ? (isAfter_ ? LineChange::MovedTo : LineChange::MovedFrom)
                                                  : LineChange::Same;
        const QRectF box =
            QRectF(QPointF(x(0), row * rowHeight + 2), QPointF(x(names_), (row + 1) * rowHeight - 2))
                .normalized();
        painter_.setBrush(theme_.tint(theme_.of(mark), mark == LineChange::Same ? 0.1F : Theme::maxTint));
        painter_.setPen(selected ? QPen(theme_.accent, 2)
                                 : QPen(mark == LineChange::Same ? theme_.border : theme_.of(mark), 1));
        painter_.drawRect(box);
        // Text that does not fit is left out: first the IR block's name, then the fall-through probability.
        QRectF room = box.adjusted(4, 0, -2, 0);
        const QString name = mark == LineChange::Same ? entry.name : signOf(mark) + (' ' + entry.name);
        painter_.setPen(theme_.text);
        room.setLeft(room.left() + paintText(name, room, Qt::AlignLeft) + 4);
        if (const auto fallThrough = entry.probabilities.find(row + 1);
            fallThrough != entry.probabilities.end())
            if (const QString percent = "↓" + displayName(percentOf(fallThrough->second));
                painter_.fontMetrics().horizontalAdvance(percent) <= room.width())
                room.setRight(room.right() - paintText(percent, room, Qt::AlignRight) - 4);
        painter_.setPen(theme_.dimText);
        if (room.width() >= 4 * painter_.fontMetrics().averageCharWidth())
            paintText(entry.source, room, Qt::AlignLeft);
    }

    /// Draws the text, elided to fit, and returns its width.
    int paintText(const QString &text, const QRectF &room, Qt::AlignmentFlag side) {
        const QString shown = painter_.fontMetrics().elidedText(text, Qt::ElideRight, int(room.width()));
        painter_.drawText(room, int(side) | Qt::AlignVCenter | Qt::TextSingleLine, shown);
        return painter_.fontMetrics().horizontalAdvance(shown);
    }

    /// Draws a loop's bracket. A split loop has the warning colour, and is open where it is interrupted.
    void paintBracket(const BlockOrder::Bracket &bracket) {
        const double outer = x(names_ + (depthShown_ - bracket.depth + 1) * bracketStep - 1);
        const double inner = outer + (isAfter_ ? -4 : 4);
        const double top = bracket.first * rowHeight + 2;
        const double bottom = (bracket.last + 1) * rowHeight - 2;
        const bool whole = bracket.opens && bracket.closes;
        painter_.setPen(QPen(whole ? theme_.loop : theme_.removed, whole ? 2 : 3, Qt::SolidLine, Qt::FlatCap,
                             Qt::MiterJoin));
        painter_.drawPolyline(QPolygonF({{bracket.opens ? inner : outer, top},
                                         {outer, top},
                                         {outer, bottom},
                                         {bracket.closes ? inner : outer, bottom}}));
    }

    void paintArc(const Arc &arc, bool selected) {
        const double start = names_ + depthShown_ * bracketStep + 2;
        const double from = (arc.from + 0.65) * rowHeight;
        const double to = (arc.to + 0.35) * rowHeight;
        const bool backward = arc.kind == Arc::Kind::Backward;
        const std::map<int, float> &probabilities = column_.entries[arc.from].probabilities;
        const double width = probabilities.contains(arc.to) ? 0.7 + 1.6 * probabilities.at(arc.to)
                             : selected || backward         ? 1.6
                                                            : 1;
        const QPen pen(selected   ? theme_.accent
                       : backward ? theme_.loop
                                  : theme_.dimText,
                       width, backward ? Qt::DashDotLine : Qt::SolidLine);
        if (arc.kind == Arc::Kind::FallThrough) {
            painter_.setPen(QPen(pen.color(), 3));
            painter_.drawLine(
                QLineF(x(names_ / 2), arc.to * rowHeight - 1, x(names_ / 2), arc.to * rowHeight + 1));
            return;
        }
        const double lane = x(start + 12 + arc.lane * laneStep_);
        // Dashed lines are slow to draw, so clip a long arc to the visible area.
        const auto clamped = [&](double y) {
            return std::clamp(y, visible_.top() - rowHeight, visible_.bottom() + rowHeight);
        };
        const double leaves = clamped(from);
        const double enters = clamped(to);
        drawRoute(painter_, {{{x(start), leaves}, {lane, leaves}, {lane, enters}, {x(start), enters}}}, pen);
    }

    QPainter &painter_;
    const Column &column_;
    bool isAfter_;
    QRectF visible_;
    const Theme &theme_;
    double names_ = 0;
    double laneStep_ = 0;
    int depthShown_ = 0;
};

} // namespace

QString Column::describe(const Entry &entry) const {
    constexpr std::size_t maxSuccessors = 12;
    QStringList lines = {entry.source.isEmpty() ? entry.name : entry.name + " (" + entry.source + ')'};
    for (const auto &[row, probability] : entry.probabilities)
        lines << displayName(percentOf(probability)) + " to " + entries[row].name;
    return entry.probabilities.size() > maxSuccessors ? lines.first(maxSuccessors + 1).join('\n') + "\n…"
                                                      : lines.join('\n');
}

BlockOrderPicture::BlockOrderPicture(const Comparison &comparison)
    : before_(columnOf(comparison.before, comparison.after)),
      after_(columnOf(comparison.after, comparison.before)) {
    const std::vector<bool> moved = movedBlocks(comparison);
    for (std::size_t row = 0; row < moved.size(); ++row)
        if (moved[row])
            after_.entries[row].moved = before_.entries[after_.entries[row].partner].moved = true;
}

double BlockOrderPicture::height() const {
    return double(std::max(before_.entries.size(), after_.entries.size())) * rowHeight + margin;
}

void BlockOrderPicture::paintHeading(QPainter &painter, double width, const Theme &theme) const {
    painter.fillRect(QRectF(0, 0, width, headingHeight - 4), theme.panel);
    const QFont plain = painter.font();
    QFont bold = plain;
    bold.setBold(true);
    for (const Column *column : {&before_, &after_}) {
        const bool isAfter = column == &after_;
        const int align = (isAfter ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter;
        QRectF row(isAfter ? (width + ribbonWidth) / 2 : 0, 3, (width - ribbonWidth) / 2, 16.5);
        const BlockOrder &order = column->order;
        for (const QString &text :
             {QString(isAfter ? "After" : "Before"), displayCount(order.fallThroughs, "fall-through"),
              displayCount(order.backwardJumps, "backward jump"),
              displayCount(order.splitLoops, "split loop")}) {
            const bool warns = order.splitLoops > 0 && text.contains("split");
            painter.setFont(row.top() < 4 || warns ? bold : plain);
            painter.setPen(warns ? theme.removed : theme.text);
            painter.drawText(row, align, text);
            row.translate(0, row.height());
        }
    }
    painter.setFont(plain);
}

void BlockOrderPicture::paintRows(QPainter &painter, const QRectF &visible, const Theme &theme,
                                  ValueId selected) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(codeFont(11));
    const double middle = visible.center().x();
    for (const bool moved : {false, true})
        for (std::size_t row = 0; row < after_.entries.size(); ++row) {
            const Column::Entry &entry = after_.entries[row];
            const double from = (entry.partner + 0.5) * rowHeight;
            const double to = (double(row) + 0.5) * rowHeight;
            const auto inView = [&](double y) {
                return y > visible.top() - rowHeight && y < visible.bottom() + rowHeight;
            };
            if (entry.partner < 0 || entry.moved != moved || !(inView(from) || inView(to)))
                continue;
            QPainterPath ribbon({middle - ribbonWidth / 2, from});
            ribbon.cubicTo({middle, from}, {middle, to}, {middle + ribbonWidth / 2, to});
            QColor colour = entry.id == selected ? theme.accent : moved ? theme.moved : theme.dimText;
            colour.setAlphaF(entry.id == selected || moved ? 0.75F : 0.16F);
            painter.strokePath(ribbon, QPen(colour, moved ? 4 : 9, Qt::SolidLine, Qt::FlatCap));
        }
    const int depth = std::max(before_.order.depth, after_.order.depth);
    const int lanes = std::max(before_.order.lanes, after_.order.lanes);
    ColumnPainter(painter, before_, false, visible, theme, depth, lanes).paint(selected);
    ColumnPainter(painter, after_, true, visible, theme, depth, lanes).paint(selected);
}

const Column::Entry *BlockOrderPicture::entryAt(QPointF point, double width) const {
    const Column &column = point.x() < width / 2 ? before_ : after_;
    const double row = point.y() / rowHeight;
    return row >= 0 && row < double(column.entries.size()) ? &column.entries[std::size_t(row)] : nullptr;
}

} // namespace irscope
