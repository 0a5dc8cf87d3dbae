/// Sets a comparison out in rows, side by side or unified, and folds the stretches that did not change.
#pragma once

#include "analysis/diff/comparison.h"

namespace irscope {

/// One row's worth of a line. A line with breaks in it takes several.
struct Cell {
    const Line *line = nullptr;
    const Line *counterpart = nullptr; ///< The line against which its changed tokens are marked.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    LineChange mark = LineChange::Same;
    bool isAfter = false;
    bool continues = false; ///< It goes on from the row above, which was too long.

    [[nodiscard]] std::string_view text() const {
        return std::string_view(line->text).substr(begin, end - begin);
    }
};

/// Unified rows use `left` alone.
struct Row {
    Cell left;
    Cell right;
    int note =
        -1; ///< For a row that holds no code but a note on the line above, its owner's number for that.

    [[nodiscard]] bool continues() const { return left.continues || right.continues; }
    [[nodiscard]] bool differs() const {
        return left.mark != LineChange::Same || right.mark != LineChange::Same;
    }
    [[nodiscard]] bool isChangeOrNote() const { return differs() || note >= 0; }
};

/// One unmarked cell for each row of a line.
[[nodiscard]] std::vector<Cell> cellsOf(const Line &line);

/// The rows point into the comparison.
[[nodiscard]] std::vector<Row> sideBySideRows(const Comparison &comparison);
[[nodiscard]] std::vector<Row> unifiedRows(const Comparison &comparison);

/// The indent of a row that continues another.
constexpr int wrapIndent = 6;

/// Breaks rows that are longer than `columns`, between words if they can be. What matters little is left to
/// run over: metadata that did not change, and the far end of a huge initialiser.
[[nodiscard]] std::vector<Row> wrapRows(const std::vector<Row> &rows, int columns);

struct Fold {
    int first = 0;
    int count = 0;
};

/// The rows to hide: those far from any change or note, except the labels of blocks with one. None if there
/// is neither.
[[nodiscard]] std::vector<Fold> foldsOf(const std::vector<Row> &rows);

} // namespace irscope
