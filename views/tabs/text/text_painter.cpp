#include "views/tabs/text/text_painter.h"

#include <QObject>
#include <QPainter>
#include <QPainterPath>

#include <cmath>

namespace irscope {
namespace {

/// The gap between the panes, in which curves link the two ends of moved lines.
constexpr double dividerWidth = 18;
constexpr double gutterColumns = 2.2;

double blameWidth(const TextViewport &view) {
    return view.blame ? std::ceil((BlameGutter::columns + 1) * view.style.advance) : 0;
}

double paneWidth(const TextViewport &view, int sides) {
    const double room = view.size.width() - TextViewport::overviewWidth - blameWidth(view);
    return sides == 1 ? room : std::floor((room - dividerWidth) / 2);
}

class TextPainter {
public:
    TextPainter(QPainter &painter, const TextViewport &view, const TextHighlights &marks)
        : painter_(painter), view_(view), marks_(marks), layout_(view.layout), style_(view.style),
          theme_(view.style.theme) {}

    void paint() {
        painter_.setFont(style_.font);
        const int end =
            std::min(view_.firstSlot + view_.slotsInView() + 1, int(layout_.visibleRows().size()));
        for (int side = 0; side < layout_.sides(); ++side)
            for (int slot = view_.firstSlot; slot < end; ++slot)
                if (layout_.visibleRows()[slot].hidden == 0)
                    paintCell(layout_.visibleRows()[slot].row, side, view_.top(slot));
        painter_.setClipping(false);
        if (layout_.sides() == 2)
            painter_.fillRect(QRectF(view_.pane(0).topRight(), view_.pane(1).bottomLeft()), theme_.panel);
        if (view_.blame)
            paintBlame(end);
        for (int slot = view_.firstSlot; slot < end; ++slot) {
            if (layout_.visibleRows()[slot].hidden > 0)
                paintFold(slot);
            else if (const RemarkRow *remark = layout_.remarkAt(layout_.visibleRows()[slot].row))
                paintRemark(*remark, view_.top(slot));
        }
        if (layout_.sides() == 2)
            paintMoves(end);
        paintOverview();
    }

private:
    [[nodiscard]] QRectF span(int side, double top, int from, int to) const {
        return {QPointF(view_.left(side, indent_ + from), top),
                QPointF(view_.left(side, indent_ + to), top + style_.height)};
    }

    void paintCell(int row, int side, double top) {
        const Cell &cell = layout_.cell(row, side);
        const QRectF strip(view_.pane(side).left(), top, view_.pane(side).width(), style_.height);
        painter_.setClipRect(strip);
        if (!cell.line) {
            if (layout_.rows()[row].differs())
                painter_.fillRect(strip, theme_.tint(theme_.dimText, 0.06F));
            return;
        }
        if (cell.mark != LineChange::Same)
            painter_.fillRect(strip, theme_.tint(theme_.of(cell.mark), 0.13F));
        if (cell.line->block == marks_.block && marks_.block != ValueId::None)
            painter_.fillRect(QRectF(strip.topLeft(), QSizeF(3, style_.height)), theme_.accent);
        if ((cell.line->value == style_.highlighted ||
             std::ranges::count(marks_.highlighted, cell.line->value) > 0) &&
            style_.highlighted != ValueId::None &&
            (cell.line->kind == LineKind::Instruction || cell.line->kind == LineKind::Debug))
            painter_.fillRect(strip, theme_.tint(theme_.accent, 0.12F));
        painter_.setPen(theme_.of(cell.mark));
        if (!cell.continues)
            painter_.drawText(QPointF(strip.left() + 5, top + style_.baseline), QString(signOf(cell.mark)));

        painter_.setClipRect(strip.adjusted(gutterColumns * style_.advance - 1, 0, 0, 0));
        if (cell.line != markedLine_ || cell.counterpart != markedAgainst_)
            marked_.emplace(cell);
        indent_ = cell.indent;
        markedLine_ = cell.line;
        markedAgainst_ = cell.counterpart;
        drawCode(painter_, {view_.left(side, indent_), top}, cell, *marked_, style_,
                 view_.firstColumn - indent_, view_.firstColumn + view_.columnsInView() + 1,
                 highlightsOf(row, side, top, columnsOf(cell.text())));
    }

    [[nodiscard]] std::vector<Highlight> highlightsOf(int row, int side, double top, int length) const {
        std::vector<Highlight> highlights;
        for (auto match = std::ranges::lower_bound(marks_.found, TextLayout::Match{{row, side, 0}});
             match != marks_.found.end() && match->row == row && match->side == side; ++match)
            highlights.push_back(
                {span(side, top, match->column, match->column + match->length), theme_.searchMatch});
        if (!marks_.selectedText)
            return highlights;
        if (const auto &[from, to] = *marks_.selectedText;
            from.side == side && row >= from.row && row <= to.row)
            highlights.push_back({span(side, top, row == from.row ? std::min(from.column, length) : 0,
                                       row == to.row ? std::min(to.column, length) : length + 1),
                                  theme_.tint(theme_.accent, Theme::maxTint)});
        return highlights;
    }

    void paintBlame(int end) {
        const QRectF column = view_.blameColumn();
        painter_.fillRect(column, theme_.panel);
        for (int slot = view_.firstSlot; slot < end; ++slot) {
            const TextLayout::VisibleRow &visibleRow = layout_.visibleRows()[slot];
            const auto entry = visibleRow.hidden > 0
                                   ? std::nullopt
                                   : view_.blame->entryOf(layout_.cell(visibleRow.row, layout_.sides() - 1));
            if (!entry)
                continue;
            painter_.setPen(entry->step == StepIndex::Input ? theme_.dimText : theme_.of(entry->mark));
            painter_.drawText(QPointF(column.left() + style_.advance / 2, view_.top(slot) + style_.baseline),
                              view_.blame->labelOf(*entry));
        }
    }

    /// Draws a remark. It may extend from its own pane to the right edge, since its row has no code.
    void paintRemark(const RemarkRow &remark, double top) {
        const double left =
            view_.pane(remark.side).left() + (gutterColumns + RemarkRow::indent) * style_.advance;
        const QColor colour = remark.kind == Remark::Kind::Missed   ? theme_.changed
                              : remark.kind == Remark::Kind::Passed ? theme_.accent
                                                                    : theme_.dimText;
        // The rows of one remark share a box, so each draws its own part of it.
        const QRectF box(left, top + 0.5, remark.width + 2 * RemarkRow::padding, style_.height - 1);
        painter_.setClipRect(QRectF(0, top, view_.size.width(), style_.height));
        painter_.setPen(QPen(colour, 1, remark.kind == Remark::Kind::Missed ? Qt::DashLine : Qt::SolidLine));
        painter_.setBrush(theme_.tint(colour, 0.1F));
        painter_.drawRect(box.adjusted(0, remark.isFirst ? 0 : -2, 0, remark.isLast ? -0.5 : 2));
        painter_.setClipping(false);
        painter_.setFont(remarkFont(remark.kind, style_.font.pixelSize()));
        painter_.setPen(theme_.text);
        painter_.drawText(QPointF(left + RemarkRow::padding, top + style_.baseline), remark.text);
        painter_.setFont(style_.font);
    }

    void paintFold(int slot) {
        const QRectF strip(0, view_.top(slot) + 1, view_.size.width(), style_.height - 2);
        painter_.fillRect(strip, theme_.panel);
        const TextLayout::VisibleRow &fold = layout_.visibleRows()[slot];
        const auto wraps =
            std::ranges::count_if(std::span(layout_.rows()).subspan(fold.row, fold.hidden), &Row::continues);
        painter_.setPen(theme_.dimText);
        painter_.drawText(QPointF(gutterColumns * style_.advance, view_.top(slot) + style_.baseline),
                          fold.hidden - wraps == 1
                              ? QObject::tr("⋯ 1 unchanged line")
                              : QObject::tr("⋯ %1 unchanged lines").arg(fold.hidden - wraps));
    }

    void paintMoves(int end) {
        painter_.setRenderHint(QPainter::Antialiasing);
        QColor colour = theme_.moved;
        colour.setAlphaF(0.7F);
        const double left = view_.pane(0).right();
        const double middle = left + dividerWidth / 2;
        const auto y = [&](int slot) {
            return view_.top(std::clamp(slot, view_.firstSlot - 9, end + 9)) + style_.height / 2;
        };
        for (const auto &[before, after] : layout_.moves()) {
            const int from = layout_.visibleIndexOf(before);
            const int to = layout_.visibleIndexOf(after);
            const auto inView = [&](int slot) { return slot >= view_.firstSlot && slot < end; };
            if (!inView(from) && !inView(to))
                continue;
            QPainterPath curve({left, y(from)});
            curve.cubicTo({middle + 4, y(from)}, {middle - 4, y(to)}, {left + dividerWidth, y(to)});
            painter_.strokePath(curve, QPen(colour, 1.6));
        }
        painter_.setRenderHint(QPainter::Antialiasing, false);
    }

    void paintOverview() {
        const int count = int(layout_.visibleRows().size());
        if (count <= view_.slotsInView())
            return;
        const double left = view_.size.width() - TextViewport::overviewWidth;
        painter_.fillRect(QRectF(left, 0, TextViewport::overviewWidth, view_.size.height()), theme_.panel);
        const double scale = view_.size.height() / count;
        for (int slot = 0, painted = -1; slot < count; ++slot) {
            const Row &row = layout_.rows()[layout_.visibleRows()[slot].row];
            if (row.isChangeOrNote() && std::exchange(painted, int(slot * scale)) != int(slot * scale))
                painter_.fillRect(
                    QRectF(left + 2, slot * scale, TextViewport::overviewWidth - 4, std::max(scale, 2.0)),
                    row.note >= 0
                        ? theme_.accent
                        : theme_.of(row.right.mark == LineChange::Same ? row.left.mark : row.right.mark));
        }
    }

    QPainter &painter_;
    const TextViewport &view_;
    const TextHighlights &marks_;
    const TextLayout &layout_;
    const CodeStyle &style_;
    const Theme &theme_;
    std::optional<MarkedTokens> marked_;
    int indent_ = 0; ///< The indent of the cell that is being drawn.
    const Line *markedLine_ = nullptr;
    const Line *markedAgainst_ = nullptr;
};

} // namespace

QRectF TextViewport::pane(int side) const {
    const double width = paneWidth(*this, layout.sides());
    return {side * (width + dividerWidth) + (side == layout.sides() - 1 ? blameWidth(*this) : 0), 0, width,
            size.height()};
}

QRectF TextViewport::blameColumn() const {
    return {pane(layout.sides() - 1).left() - blameWidth(*this), 0, blameWidth(*this), size.height()};
}

double TextViewport::left(int side, int column) const {
    return pane(side).left() + (gutterColumns + column - firstColumn) * style.advance;
}

int TextViewport::columnsInView(int sides) const {
    return int(paneWidth(*this, sides) / style.advance - gutterColumns);
}

int TextViewport::slotAt(double y) const {
    return firstSlot + int(std::floor(y / style.height));
}

double TextViewport::columnAt(double x, int side) const {
    return x < left(side, firstColumn) && firstColumn == 0 ? -1 : (x - left(side, 0)) / style.advance;
}

void paintTextLayout(QPainter &painter, const TextViewport &view, const TextHighlights &marks) {
    TextPainter(painter, view, marks).paint();
}

} // namespace irscope
