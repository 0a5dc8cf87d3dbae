/// Draws the visible rows of a TextLayout, and converts between pixels and rows or columns.
#pragma once

#include "render/text/code.h"
#include "views/tabs/text/blame_gutter.h"
#include "views/tabs/text/text_layout.h"

#include <QRectF>

#include <span>

namespace irscope {

/// A TextLayout with the size and scroll position of its viewport. A "slot" is the index of a VisibleRow.
struct TextViewport {
    const TextLayout &layout;
    CodeStyle style;
    QSizeF size;
    int firstSlot = 0;
    int firstColumn = 0;
    BlameGutter *blame = nullptr; ///< Null if blame is not shown.

    /// The width of the strip at the right edge that shows where the changes are.
    static constexpr double overviewWidth = 9;

    [[nodiscard]] QRectF pane(int side) const;
    /// Returns the blame column, to the left of the last pane. Its width is 0 if blame is not shown.
    [[nodiscard]] QRectF blameColumn() const;
    [[nodiscard]] double top(int slot) const { return (slot - firstSlot) * style.height; }
    [[nodiscard]] double left(int side, int column) const;
    [[nodiscard]] int slotsInView() const { return int(size.height() / style.height); }
    [[nodiscard]] int columnsInView() const { return columnsInView(layout.sides()); }
    [[nodiscard]] int columnsInView(int sides) const;

    /// Returns the slot at `y`, which may be out of range.
    [[nodiscard]] int slotAt(double y) const;
    [[nodiscard]] int sideAt(double x) const { return layout.sides() == 2 && x > pane(0).right(); }
    /// Returns the fractional column at `x`; negative in the gutter.
    [[nodiscard]] double columnAt(double x, int side) const;
};

struct TextHighlights {
    ValueId block{};
    std::optional<std::pair<TextLayout::TextPosition, TextLayout::TextPosition>> selectedText;
    std::span<const TextLayout::Match> found;
    std::span<const ValueId> highlighted;
};

void paintTextLayout(QPainter &painter, const TextViewport &view, const TextHighlights &marks);

} // namespace irscope
