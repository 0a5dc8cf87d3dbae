/// Lays out a diff as the rows of the Diff tab: wraps lines, folds unchanged rows and searches the text.
#pragma once

#include "analysis/diff/rows.h"
#include "views/tabs/text/remark_rows.h"

#include <QString>

#include <array>
#include <memory>

namespace irscope {

class TextLayout {
public:
    /// One line on the screen: a row, or a fold that replaces `hidden` rows starting at `row`.
    struct VisibleRow {
        int row = 0;
        int hidden = 0;
    };

    /// A position between two characters. Unified rows have only side 0.
    struct TextPosition {
        int row = 0;
        int side = 0;
        int column = 0;
        auto operator<=>(const TextPosition &) const = default;
    };

    struct Match : TextPosition {
        int length = 0;
        auto operator<=>(const Match &other) const { return TextPosition::operator<=>(other); }
        bool operator==(const Match &other) const { return (*this <=> other) == 0; }
    };

    /// `Automatic` is side by side unless the columns would be narrow, or one would be nearly empty.
    enum class Arrangement : std::uint8_t { Automatic, SideBySide, Unified };

    struct Format {
        Arrangement arrangement = Arrangement::Automatic;
        bool folded = true;
        bool wraps = false;
        bool remarks = true;
        bool shortNames = false;             ///< For remarks. The code is shown as it is given.
        std::array<int, 2> columns{160, 80}; ///< The width of a pane, with one side and with two.
        int rowsInView = 0;                  ///< Folding leaves at least this many rows.
        int pixels = 12;                     ///< The size of the code's font.
        bool operator==(const Format &) const = default;
    };

    TextLayout() = default;
    /// Shows the remarks on `function` or, if that is None, on every function in the comparison.
    TextLayout(std::shared_ptr<const Comparison> comparison, Format format,
               std::span<const Remark> remarks = {}, ValueId function = ValueId::None);

    [[nodiscard]] const Format &format() const { return format_; }
    [[nodiscard]] const std::shared_ptr<const Comparison> &comparison() const { return comparison_; }
    [[nodiscard]] const std::vector<Row> &rows() const { return rows_; }
    [[nodiscard]] const std::vector<VisibleRow> &visibleRows() const { return page_; }
    [[nodiscard]] int sides() const { return sides_; }
    [[nodiscard]] int widestRow() const { return widest_; }
    [[nodiscard]] const Cell &cell(int row, int side) const {
        return side == 0 ? rows_[row].left : rows_[row].right;
    }

    /// Returns the remark in a row, or null for a row of code.
    [[nodiscard]] const RemarkRow *remarkAt(int row) const {
        return rows_[row].note < 0 ? nullptr : &remarks_[rows_[row].note];
    }

    /// Returns the index of the VisibleRow that shows a row, or of the fold that hides it.
    [[nodiscard]] int visibleIndexOf(int row) const;
    /// Opens the fold that hides a row, if one does.
    void unfold(int row);
    /// Returns each moved line's row before and row after.
    [[nodiscard]] const std::vector<std::pair<int, int>> &moves() const { return moves_; }

    /// Returns the row that defines a value or starts a block, or -1.
    [[nodiscard]] int rowOf(ValueId id) const;
    /// Returns the first row of the next or previous group of changes and remarks, or -1.
    [[nodiscard]] int changeFrom(int row, int direction) const;
    /// Returns every match, ignoring case. Folded rows are searched too. If nothing that is shown
    /// matches, it searches the names that were shortened.
    [[nodiscard]] std::vector<Match> find(const QString &text) const;
    /// Returns the text between two positions on one side, including folded rows.
    [[nodiscard]] QString textBetween(TextPosition from, TextPosition to) const;

private:
    void paginate();
    [[nodiscard]] std::vector<Match> findShortened(const QString &text) const;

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
