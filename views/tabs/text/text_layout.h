/// The rows of the Text view as they stand on the page: which are folded away, found or picked.
#pragma once

#include "analysis/diff/hiding.h"
#include "analysis/diff/rows.h"
#include "views/tabs/text/remark_rows.h"

#include <QString>

#include <array>
#include <memory>
#include <optional>

namespace irscope {

class TextLayout {
public:
    /// One line of the page: a row, or a fold that stands for `hidden` rows from it on.
    struct VisibleRow {
        int row = 0;
        int hidden = 0;
    };

    /// A place between two characters. Unified rows have only side 0.
    struct TextPosition {
        int row = 0;
        int side = 0;
        int column = 0;
        auto operator<=>(const TextPosition &) const = default;
    };

    struct Format {
        bool unified = false;
        bool folded = true;
        std::array<int, 2> columns{}; ///< Where rows wrap when there is one side, and two; 0 for nowhere.
        HideOptions hidden;
        bool remarks = true;
        bool operator==(const Format &) const = default;
    };

    TextLayout() = default;
    /// The remarks are those on `function`, or for none on any function whose header is in the comparison.
    TextLayout(std::shared_ptr<const Comparison> source, Format format, std::span<const Remark> remarks = {},
               ValueId function = ValueId::None);

    [[nodiscard]] const Format &format() const { return format_; }
    [[nodiscard]] const std::shared_ptr<const Comparison> &source() const { return source_; }
    /// The source, less what is hidden.
    [[nodiscard]] const std::shared_ptr<const Comparison> &comparison() const { return comparison_; }
    [[nodiscard]] const std::vector<Row> &rows() const { return rows_; }
    [[nodiscard]] const std::vector<VisibleRow> &visibleRows() const { return page_; }
    [[nodiscard]] int sides() const { return sides_; }
    [[nodiscard]] int widestRow() const { return widest_; }
    [[nodiscard]] const Cell &cell(int row, int side) const {
        return side == 0 ? rows_[row].left : rows_[row].right;
    }

    /// Null for a row of code.
    [[nodiscard]] const RemarkRow *remarkAt(int row) const {
        return rows_[row].note < 0 ? nullptr : &remarks_[rows_[row].note];
    }

    /// The slot that shows or hides a row.
    [[nodiscard]] int visibleIndexOf(int row) const;
    /// Opens the fold that hides a row, if one does.
    void unfold(int row);
    /// For each moved line, its row before and its row after.
    [[nodiscard]] const std::vector<std::pair<int, int>> &moves() const { return moves_; }

    /// The row that defines a value or opens a block; -1 if none does.
    [[nodiscard]] int rowOf(ValueId id) const;
    /// The first row of the next or the previous run of changes and remarks; -1 if there is none.
    [[nodiscard]] int changeFrom(int row, int direction) const;
    /// Every place where the text starts, in any case, folded rows included.
    [[nodiscard]] std::vector<TextPosition> find(const QString &text) const;
    /// The text between two spots on one side, folded rows included.
    [[nodiscard]] QString textBetween(TextPosition from, TextPosition to) const;

private:
    void paginate();

    std::shared_ptr<const Comparison> source_;
    std::shared_ptr<const Comparison> comparison_;
    Format format_;
    std::vector<Row> rows_;
    std::vector<RemarkRow> remarks_;
    std::vector<Fold> folds_;
    std::vector<VisibleRow> page_;
    std::vector<std::pair<int, int>> moves_;
    int sides_ = 1;
    int widest_ = 0;
};

} // namespace irscope
