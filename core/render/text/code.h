/// Draws one row of syntax-coloured code, for the Text view and for the blocks of a control-flow graph.
#pragma once

#include "analysis/diff/rows.h"
#include "render/theme.h"

#include <QRectF>

#include <span>

class QPainter;

namespace irscope {

struct CodeStyle {
    CodeStyle(const Theme &theme, int pixels);

    const Theme &theme;
    QFont font;
    double advance = 0;    ///< The width of a character.
    double height = 0;     ///< The height of a row.
    double baseline = 0;   ///< The distance from the row's top to the font's baseline.
    ValueId highlighted{}; ///< The value whose definition and uses are highlighted.
};

/// Returns the number of characters in UTF-8 text.
[[nodiscard]] int columnsOf(std::string_view text);

/// The tokens of a cell's line, and which of them changed. Cache this for a line that wraps over many rows.
struct MarkedTokens {
    explicit MarkedTokens(const Cell &cell);

    std::vector<Token> tokens;
    std::vector<bool> changed;
};

/// A coloured area, drawn over the background of changed tokens but under the text, to keep its contrast.
struct Highlight {
    QRectF area;
    QColor colour;
};

/// Draws the cell's text with its top left corner at `origin`, but only the columns from `first` to `last`.
/// The painter must have the style's font.
void drawCode(QPainter &painter, QPointF origin, const Cell &cell, const MarkedTokens &marked,
              const CodeStyle &style, int first = 0, int last = std::numeric_limits<int>::max(),
              std::span<const Highlight> highlights = {});

/// Returns the offset in the line's text of the character at a column of the cell, or npos outside the cell.
[[nodiscard]] std::size_t offsetAt(const Cell &cell, int column);

/// Returns the reference at a column of the cell, or null.
[[nodiscard]] const Reference *referenceAt(const Cell &cell, int column);

} // namespace irscope
