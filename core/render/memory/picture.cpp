#include "render/memory/picture.h"

#include "render/memory/labels.h"

#include <QPainter>

#include <algorithm>
#include <array>
#include <memory>

namespace irscope {
namespace {

using Kind = MemoryRow::Kind;

constexpr double rowHeight = MemoryChartLayout::rowHeight;
constexpr double baseline = 14;
constexpr double barInset = 3;
constexpr double zoomForText = 0.25;
constexpr int deepestLoopShown = 3;

QString elided(QString text, double room) {
    if (MemoryChartLayout::widthOf(text) <= room + 0.01)
        return text;
    text.truncate(static_cast<qsizetype>(room / MemoryChartLayout::advance));
    while (!text.isEmpty() && (MemoryChartLayout::widthOf(text) + MemoryChartLayout::advance > room + 0.01 ||
                               text.back().isHighSurrogate()))
        text.chop(1);
    return text.isEmpty() ? text : text + "…";
}

class MemoryPainter {
public:
    MemoryPainter(QPainter &painter, const MemoryChartLayout &layout, const Theme &theme,
                  const MemoryPaintOptions &options)
        : painter_(painter), layout_(layout), theme_(theme), options_(options),
          visible_(options.visible.isEmpty() ? QRectF({}, layout.size) : options.visible) {
        bold_.setBold(true);
    }

    void paint() {
        const int first = std::max(static_cast<int>(visible_.top() / rowHeight), 0);
        const int end = std::min(static_cast<int>((visible_.bottom() - layout_.headerHeight) / rowHeight) + 1,
                                 static_cast<int>(layout_.rows.size()));
        for (int row = first; row < end; ++row)
            painter_.fillRect(boxOf(row), backgroundOf(row));
        paintGrid();
        for (int row = first; row < end; ++row) {
            paintBars(row);
            paintLabels(row);
        }
        if (options_.row >= first && options_.row < end) {
            painter_.setPen(QPen(theme_.accent, 1.5));
            painter_.setBrush(Qt::NoBrush);
            painter_.drawRect(boxOf(options_.row).adjusted(1, 0.5, -1, -0.5));
        }
        paintHeader();
    }

private:
    [[nodiscard]] QRectF boxOf(int row) const {
        return {visible_.left(), layout_.topOf(row), visible_.width(), rowHeight};
    }
    [[nodiscard]] double axisLeft() const { return visible_.left() + layout_.labelsWidth; }
    [[nodiscard]] bool showsDetail() const { return options_.zoom >= zoomForText; }

    [[nodiscard]] ChangeKind rowChangeKind(const MemoryRow &row) const {
        return row.isBuffer() ? changeKindOf(layout_.chart.buffers[row.buffers.front()].changeKind)
                              : ChangeKind::Same;
    }

    [[nodiscard]] QColor backgroundOf(int index) const {
        const MemoryRow &row = layout_.rows[index];
        if (row.kind == Kind::Section)
            return theme_.panel;
        if (row.kind == Kind::SharedSlot)
            return theme_.tint(theme_.loop, 0.12F);
        return rowChangeKind(row) == ChangeKind::Same ? theme_.background
                                                      : theme_.tint(theme_.of(rowChangeKind(row)), 0.07F);
    }

    [[nodiscard]] QColor colourOf(Placement placement) const {
        return std::array{theme_.dimText, theme_.moved, theme_.accent, theme_.loop, theme_.dimText}.at(
            number(placement));
    }

    void write(QPointF corner, const QString &text, const QColor &colour, bool isBold = false) {
        if (!showsDetail() || text.isEmpty())
            return;
        painter_.setFont(isBold ? bold_ : plain_);
        painter_.setPen(colour);
        painter_.drawText(corner + QPointF(0, baseline), text);
    }

    /// Draws a line at the left edge of each block, unless the lines would be too close together.
    void paintGrid() {
        if (!showsDetail() || layout_.chart.columns.empty())
            return;
        const double bottom = std::min(visible_.bottom(), layout_.size.height());
        const auto band = [&](double left, double width) {
            return QRectF(left, visible_.top(), width, bottom - visible_.top());
        };
        const std::vector<double> &borders = layout_.borders;
        const QColor lineColour = theme_.tint(theme_.border, 0.6F);
        const int last = layout_.columnAt(visible_.right());
        const bool areApart = (borders.back() - borders.front()) * options_.zoom > 5.0 * std::ssize(borders);
        for (int i = layout_.columnAt(axisLeft()); areApart && i <= last; ++i)
            painter_.fillRect(band(borders[i], 1 / options_.zoom), lineColour);
        painter_.fillRect(band(borders.back(), 1 / options_.zoom), lineColour);
        if (options_.column >= 0) {
            QColor tint = theme_.accent;
            tint.setAlphaF(0.22F);
            painter_.fillRect(
                band(borders[options_.column],
                     std::max(borders[options_.column + 1] - borders[options_.column], 2 / options_.zoom)),
                tint);
        }
    }

    /// Returns the rectangles of the visible live ranges, merged across gaps smaller than a pixel.
    [[nodiscard]] std::vector<QRectF> piecesOf(const Buffer &buffer, double top, double height) const {
        const double pixel = 1 / options_.zoom;
        std::vector<QRectF> pieces;
        for (const LiveRange &range : buffer.liveRanges) {
            const double left = std::max(layout_.xOf(range.from), axisLeft() - 2);
            const double right = std::min(layout_.xOf(range.to), visible_.right() + 2);
            if (right < left)
                continue;
            if (pieces.empty() || left > pieces.back().right() + pixel)
                pieces.emplace_back(left, top, 0, height);
            pieces.back().setRight(std::max(right, pieces.back().left() + std::min(pixel, 8.0)));
        }
        return pieces;
    }

    /// Draws a lifetime bar with a mark at each event: hollow if not yet placed, dashed if removed.
    void paintBar(const BufferChange &change, double top, const QString &text, bool mayCut) {
        const Buffer &buffer = change.latest();
        const QColor colour =
            change.after ? colourOf(buffer.facts.placement) : theme_.tint(theme_.removed, 0.7F);
        const bool isHollow = !change.after || buffer.facts.placement == Placement::Requested;
        const double height = rowHeight - 2 * barInset;
        const std::vector<QRectF> pieces = piecesOf(buffer, top + barInset, height);
        painter_.setBrush(!showsDetail() ? theme_.tint(colour, 0.6F)
                          : isHollow     ? theme_.background
                                         : theme_.tint(colour, Theme::maxTint));
        painter_.setPen(showsDetail() ? QPen(colour, 1, change.after ? Qt::SolidLine : Qt::DashLine)
                                      : Qt::NoPen);
        painter_.drawRects(pieces.data(), static_cast<int>(pieces.size()));
        if (!showsDetail())
            return;
        const auto widest = std::ranges::max_element(pieces, {}, &QRectF::width);
        if (widest != pieces.end() && (mayCut || MemoryChartLayout::widthOf(text) <= widest->width() - 14))
            write({widest->left() + 8, top}, elided(text, std::max(widest->width() - 14, 0.0)),
                  change.after ? theme_.text : theme_.dimText);
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colour);
        for (const Buffer::Event &event : buffer.events) {
            const double x = event.at < 0 ? -1 : layout_.xOf(event.at);
            if (x < axisLeft() || x > visible_.right())
                continue;
            if (event.isStart)
                painter_.drawPolygon(QPolygonF{
                    {x, top + barInset}, {x + 6, top + rowHeight / 2}, {x, top + barInset + height}});
            else
                painter_.drawRect(QRectF(x - 2, top + barInset - 1, 3, height + 3));
        }
        painter_.setRenderHint(QPainter::Antialiasing, false);
    }

    void paintBars(int index) {
        const MemoryRow &row = layout_.rows[index];
        for (const int buffer : row.buffers) {
            const BufferChange &change = layout_.chart.buffers[buffer];
            paintBar(change, layout_.topOf(index),
                     displayName(row.isBuffer() ? change.note : change.latest().name), !row.isBuffer());
        }
    }

    void paintLabels(int index) {
        const MemoryRow &row = layout_.rows[index];
        const QPointF corner = boxOf(index).topLeft();
        if (row.kind == Kind::Section) {
            painter_.fillRect(boxOf(index), theme_.panel);
            return write(corner + QPointF(6, 0), row.title, theme_.text, true);
        }
        painter_.fillRect(QRectF(corner, QSizeF(layout_.labelsWidth, rowHeight)), backgroundOf(index));
        if (!showsDetail())
            return;
        const ChangeKind changeKind = rowChangeKind(row);
        const QColor textColour = changeKind == ChangeKind::Removed ? theme_.dimText : theme_.text;
        write(corner + QPointF(6, 0), QString::fromUtf8(std::array{"", "~", "+", "−"}.at(number(changeKind))),
              theme_.of(changeKind), true);
        const double left = MemoryChartLayout::signWidth +
                            (row.kind == Kind::SlotMember ? MemoryChartLayout::slotMemberIndent : 0);
        if (row.kind == Kind::SlotMember)
            painter_.fillRect(
                QRectF(corner + QPointF(MemoryChartLayout::signWidth + 2, 0), QSizeF(2, rowHeight)),
                theme_.tint(theme_.loop, 0.6F));
        const QString title = elided(row.title, layout_.nameRight - left);
        if (!options_.searchText.isEmpty() && row.isBuffer() &&
            row.title.contains(options_.searchText, Qt::CaseInsensitive))
            painter_.fillRect(
                QRectF(corner + QPointF(left, 2), QSizeF(MemoryChartLayout::widthOf(title), rowHeight - 4)),
                theme_.searchMatch);
        write(corner + QPointF(left, 0), title, textColour, row.kind == Kind::SharedSlot);
        write(corner + QPointF(layout_.sizeRight - MemoryChartLayout::widthOf(row.size), 0), row.size,
              textColour);
        write(corner + QPointF(layout_.sizeRight + MemoryChartLayout::gap, 0), row.placement,
              changeKind == ChangeKind::Same ? theme_.dimText : theme_.of(changeKind));
    }

    void paintBlockName(int column, double top) {
        const ChangeKind changeKind = layout_.chart.columns[column].changeKind;
        const bool isSelected = column == options_.column;
        const QColor colour = isSelected                       ? theme_.accent
                              : changeKind == ChangeKind::Same ? theme_.text
                                                               : theme_.of(changeKind);
        if (!layout_.slantsNames)
            return write({layout_.borders[column] + 4, top}, layout_.headingOf(column), colour, isSelected);
        const QString name = elided(layout_.headingOf(column),
                                    MemoryChartLayout::slantedCharacters * MemoryChartLayout::advance);
        painter_.save();
        painter_.translate(layout_.xOf(column + 0.5), top + rowHeight - 3);
        painter_.rotate(-60);
        if (isSelected)
            painter_.fillRect(QRectF(0, -8, MemoryChartLayout::widthOf(name), 16), theme_.panel);
        write({0, -rowHeight / 2}, name, colour, isSelected);
        painter_.restore();
    }

    void paintLoops(double bottom) {
        const std::vector<int> &depths = layout_.loopDepths;
        const int end = layout_.columnAt(visible_.right()) + 1;
        for (int depth = 1; depth <= deepestLoopShown; ++depth)
            for (int i = layout_.columnAt(axisLeft()); i < end; ++i) {
                const int from = i;
                while (i < end && depths[i] >= depth)
                    ++i;
                if (i > from)
                    painter_.fillRect(QRectF(layout_.borders[from], bottom - 3 * depth,
                                             layout_.borders[i] - layout_.borders[from], 2),
                                      theme_.loop);
            }
    }

    void paintHeader() {
        const QRectF box(visible_.topLeft(), QSizeF(visible_.width(), layout_.headerHeight));
        painter_.fillRect(box, theme_.panel);
        if (!showsDetail() || layout_.chart.columns.empty())
            return;
        const double top = box.bottom() - MemoryChartLayout::loopsHeight - rowHeight;
        for (const int column : layout_.labelledColumns)
            if (column != options_.column && layout_.borders[column + 1] > axisLeft() &&
                layout_.borders[column] < visible_.right())
                paintBlockName(column, top);
        if (options_.column >= 0)
            paintBlockName(options_.column, top);
        paintLoops(box.bottom() - 1);
        painter_.fillRect(QRectF(box.topLeft(), QSizeF(layout_.labelsWidth - 4, box.height())), theme_.panel);
        const QPointF corner(box.left(), box.bottom() - rowHeight);
        write(corner + QPointF(MemoryChartLayout::signWidth, 0), "Buffer", theme_.dimText);
        write(corner + QPointF(layout_.sizeRight - MemoryChartLayout::widthOf("Size"), 0), "Size",
              theme_.dimText);
        write(corner + QPointF(layout_.sizeRight + MemoryChartLayout::gap, 0), "Placement", theme_.dimText);
        painter_.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), theme_.border);
    }

    QPainter &painter_;
    const MemoryChartLayout &layout_;
    const Theme &theme_;
    const MemoryPaintOptions &options_;
    const QRectF visible_;
    const QFont plain_ = codeFont(MemoryChartLayout::fontPixels);
    QFont bold_ = plain_;
};

} // namespace

void paintMemory(QPainter &painter, const MemoryChartLayout &layout, const Theme &theme,
                 const MemoryPaintOptions &options) {
    MemoryPainter(painter, layout, theme, options).paint();
}

Drawing drawingOf(std::span<const MemoryChart> charts, const Theme &theme, MemoryOrder order) {
    constexpr double usualWidth = 1000;
    constexpr std::size_t mostRoomyBlocks = 200;
    struct Page {
        QStringList caption;
        std::shared_ptr<MemoryChartLayout> layout;
        double top = 0;
    };
    std::vector<Page> pages;
    Size size{usualWidth, 0};
    for (const MemoryChart &chart : charts) {
        Page &page = pages.emplace_back(
            Page{QStringList{elided(displayName(chart.function), usualWidth)} + summaryOf(chart),
                 std::make_shared<MemoryChartLayout>(chart, order),
                 size.height + (pages.empty() ? 0 : rowHeight)});
        page.layout->layOut(chart.columns.size() <= mostRoomyBlocks ? usualWidth : 2 * usualWidth,
                            chart.columns.size() <= mostRoomyBlocks);
        size.height = page.top + static_cast<double>(page.caption.size()) * rowHeight;
        for (const QString &row : std::as_const(page.caption))
            size.width = std::max(size.width, MemoryChartLayout::widthOf(row));
        if (!page.layout->rows.empty())
            size = {std::max(size.width, page.layout->size.width()),
                    size.height + page.layout->size.height()};
    }
    if (pages.empty()) {
        pages.push_back({{"No function has a buffer."}});
        size = {MemoryChartLayout::widthOf(pages.front().caption.front()), rowHeight};
    }
    return {"Memory", size, theme.background, [pages, theme](QPainter &painter, double zoom) {
                for (const Page &page : pages) {
                    painter.save();
                    painter.translate(0, page.top);
                    QFont font = codeFont(MemoryChartLayout::fontPixels);
                    painter.setPen(theme.text);
                    for (qsizetype row = 0; row < page.caption.size(); ++row) {
                        font.setBold(row == 0);
                        painter.setFont(font);
                        painter.drawText(QPointF(0, baseline), page.caption[row]);
                        painter.translate(0, rowHeight);
                    }
                    if (page.layout && !page.layout->rows.empty())
                        paintMemory(painter, *page.layout, theme, {.zoom = zoom});
                    painter.restore();
                }
            }};
}

} // namespace irscope
