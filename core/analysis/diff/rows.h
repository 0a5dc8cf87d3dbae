/// Arranges a comparison in display rows, side by side or unified, and folds long unchanged ranges.
#pragma once

#include "analysis/diff/comparison.h"

namespace irscope {

/// The piece of a line that is shown in one row. A line that contains newlines takes several cells.
struct Cell {
    const Line *line = nullptr;
    const Line *counterpart = nullptr; ///< The line against which its changed tokens are marked.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    LineChange mark = LineChange::Same;
    bool isAfter = false;
    bool continues = false;  ///< True if this cell continues a wrapped line from the row above.
    std::uint8_t indent = 0; ///< The empty columns before such a cell.

    [[nodiscard]] std::string_view text() const {
        return std::string_view(line->text).substr(begin, end - begin);
    }
};

/// One display row. The unified view uses only `left`.
struct Row {
    Cell left;
    Cell right;
    /// If the row holds a note on the line above instead of code, the caller's index of that note; else -1.
    int note = -1;

    [[nodiscard]] bool continues() const { return left.continues || right.continues; }
    [[nodiscard]] bool differs() const {
        return left.mark != LineChange::Same || right.mark != LineChange::Same;
    }
    [[nodiscard]] bool isChangeOrNote() const { return differs() || note >= 0; }
};

/// Splits a line at its newlines into unmarked cells.
[[nodiscard]] std::vector<Cell> cellsOf(const Line &line);

/// The returned rows point into the comparison.
[[nodiscard]] std::vector<Row> sideBySideRows(const Comparison &comparison);
[[nodiscard]] std::vector<Row> unifiedRows(const Comparison &comparison);
[[nodiscard]] std::vector<Row> unifiedRows(const std::vector<Row> &sideBySide);

/// Returns true if side-by-side rows are worth their two columns of this width: neither column is nearly
/// empty opposite the changes, and the columns are wide enough for code or for nearly all of these rows.
[[nodiscard]] bool suitsTwoColumns(const std::vector<Row> &rows, int columns);

/// Wraps rows that are longer than `columns`, between words if possible. Unchanged metadata and the end of a
/// huge initializer are not wrapped.
[[nodiscard]] std::vector<Row> wrapRows(const std::vector<Row> &rows, int columns);

struct Fold {
    int first = 0;
    int count = 0;
};

/// Returns the ranges of rows to fold: rows far from any change or note, except the label of a block that has
/// one, and the operations of MLIR around it. Returns no folds if there is no change or note at all. Folds
/// shrink until `room` rows are filled.
[[nodiscard]] std::vector<Fold> foldsOf(const std::vector<Row> &rows, int room = 0);

} // namespace irscope
