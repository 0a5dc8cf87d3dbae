/// Draws a row of code, in the Text view and inside a graph's blocks alike.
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
    double height = 0;     ///< Of a row.
    double baseline = 0;   ///< Below the row's top.
    ValueId highlighted{}; ///< The value whose definition and uses are lit.
};

/// How many characters a stretch of UTF-8 takes.
[[nodiscard]] int columnsOf(std::string_view text);

/// The tokens of a cell's line, and which of them changed. Worth keeping for a line of many rows.
struct MarkedTokens {
    explicit MarkedTokens(const Cell &cell);

    std::vector<Token> tokens;
    std::vector<bool> changed;
};

/// Goes over the marks of changed tokens and under the text, which so keeps its contrast.
struct Highlight {
    QRectF area;
    QColor colour;
};

/// Draws the cell's text with its top left corner at `origin`, but only the columns from `first` to `last`.
/// The painter must have the style's font.
void drawCode(QPainter &painter, QPointF origin, const Cell &cell, const MarkedTokens &marked,
              const CodeStyle &style, int first = 0, int last = std::numeric_limits<int>::max(),
              std::span<const Highlight> highlights = {});

/// The reference under a column of the cell, if there is one.
[[nodiscard]] const Reference *referenceAt(const Cell &cell, int column);

} // namespace irscope
