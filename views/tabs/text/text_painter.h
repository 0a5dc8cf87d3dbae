/// Draws the visible part of a sheet, and says where things are on it.
#pragma once

#include "render/text/code.h"
#include "views/tabs/text/blame_gutter.h"
#include "views/tabs/text/text_layout.h"

#include <QRectF>

#include <span>

namespace irscope {

/// A sheet as it is seen through a window of some size.
struct TextViewport {
    const TextLayout &sheet;
    CodeStyle style;
    QSizeF size;
    int firstSlot = 0;
    int firstColumn = 0;
    BlameGutter *blame = nullptr; ///< Null while there is none.

    /// The strip at the right edge that shows where the changes are.
    static constexpr double overviewWidth = 9;

    [[nodiscard]] QRectF pane(int side) const;
    /// It stands to the left of the last pane, and has no width while there is no blame.
    [[nodiscard]] QRectF blameColumn() const;
    [[nodiscard]] double top(int slot) const { return (slot - firstSlot) * style.height; }
    [[nodiscard]] double left(int side, int column) const;
    [[nodiscard]] int slotsInView() const { return int(size.height() / style.height); }
    [[nodiscard]] int columnsInView() const { return columnsInView(sheet.sides()); }
    [[nodiscard]] int columnsInView(int sides) const;
    /// How many columns to the right a cell is drawn.
    [[nodiscard]] static int indentOf(const Cell &cell) { return cell.continues ? wrapIndent : 0; }

    /// Not clamped to the sheet.
    [[nodiscard]] int slotAt(double y) const;
    [[nodiscard]] int sideAt(double x) const { return sheet.sides() == 2 && x > pane(0).right(); }
    /// With its fraction; negative in the gutter.
    [[nodiscard]] double columnAt(double x, int side) const;
};

struct TextHighlights {
    ValueId block{};
    std::optional<std::pair<TextLayout::TextPosition, TextLayout::TextPosition>> picked;
    std::span<const TextLayout::TextPosition> found;
    int foundLength = 0;
    std::span<const ValueId> highlighted;
};

void paintTextLayout(QPainter &painter, const TextViewport &frame, const TextHighlights &marks);

} // namespace irscope
