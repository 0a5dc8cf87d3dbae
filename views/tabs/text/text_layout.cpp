#include "views/tabs/text/text_layout.h"

#include "render/text/code.h"
#include "syntax/machine_text.h"

#include <algorithm>
#include <unordered_map>

namespace irscope {
namespace {

QString textOf(const Cell &cell) {
    return QString::fromUtf8(QByteArrayView(cell.text()));
}

} // namespace

TextLayout::TextLayout(std::shared_ptr<const Comparison> comparison, Format format,
                       std::span<const Remark> remarks, ValueId function)
    : comparison_(std::move(comparison)), format_(format), rows_(sideBySideRows(*comparison_)) {
    // Two equal texts side by side would only halve the room.
    const bool splits = comparison_->differs && (format.arrangement == Arrangement::Automatic
                                                     ? suitsTwoColumns(rows_, format.columns[1])
                                                     : format.arrangement == Arrangement::SideBySide);
    sides_ = splits ? 2 : 1;
    if (!splits)
        rows_ = unifiedRows(rows_);
    if (format.wraps)
        rows_ = wrapRows(rows_, format.columns.at(sides_ - 1));
    if (format.remarks)
        remarks_ =
            insertRemarks(rows_, remarks, function, {format.columns, format.pixels, format.shortNames});
    if (format.folded)
        folds_ = foldsOf(rows_, format.rowsInView);
    paginate();

    std::unordered_map<std::uint64_t, int> ends;
    for (int row = 0; row < std::ssize(rows_); ++row)
        for (const Cell &one : {rows_[row].left, rows_[row].right}) {
            // Trailing spaces at a line break do not count towards the scroll width.
            const int length = one.line ? int(one.text().find_last_not_of(' ') + 1) : 0;
            widest_ = std::max(widest_, length + one.indent);
            if (one.begin != 0 || (one.mark != LineChange::MovedFrom && one.mark != LineChange::MovedTo))
                continue;
            if (const auto [other, isFirst] = ends.emplace(one.line->key, row); !isFirst)
                moves_.push_back(one.mark == LineChange::MovedTo ? std::pair(other->second, row)
                                                                 : std::pair(row, other->second));
        }
}

void TextLayout::paginate() {
    page_.clear();
    auto fold = folds_.begin();
    for (int row = 0; row < std::ssize(rows_); row += std::max(page_.back().hidden, 1))
        page_.push_back({row, fold != folds_.end() && fold->first == row ? fold++->count : 0});
}

int TextLayout::visibleIndexOf(int row) const {
    return int(std::ranges::upper_bound(page_, row, {}, &VisibleRow::row) - page_.begin()) - 1;
}

void TextLayout::unfold(int row) {
    if (std::erase_if(
            folds_, [&](const Fold &fold) { return row >= fold.first && row < fold.first + fold.count; }) > 0)
        paginate();
}

int TextLayout::rowOf(ValueId id) const {
    const auto writes = [&](const RegisterOperand &operand) { return operand.id == id && operand.writes; };
    const auto defines = [&](const Cell &one) {
        if (one.line && isRegister(id))
            return std::ranges::any_of(registersIn(one.line->text), writes);
        return one.line &&
               (one.line->value == id || (one.line->block == id && one.line->kind != LineKind::Label));
    };
    // A moved line is found where it is now.
    const auto found = std::ranges::find_if(rows_, [&](const Row &row) {
        return (defines(row.left) && row.left.mark != LineChange::MovedFrom) || defines(row.right);
    });
    return id == ValueId::None || found == rows_.end() ? -1 : int(found - rows_.begin());
}

int TextLayout::changeFrom(int row, int direction) const {
    for (row += direction; row >= 0 && row < std::ssize(rows_); row += direction)
        if (rows_[row].isChangeOrNote() && (row == 0 || !rows_[row - 1].isChangeOrNote()))
            return row;
    return -1;
}

std::vector<TextLayout::Match> TextLayout::find(const QString &text) const {
    std::vector<Match> matches;
    for (int row = 0; row < std::ssize(rows_) && !text.isEmpty(); ++row)
        for (int side = 0; side < sides_; ++side) {
            Cell one = cell(row, side);
            if (!one.line)
                continue;
            // A match may run on into the row that continues this one.
            const qsizetype length = textOf(one).size();
            one.end = std::min<std::size_t>(one.end + text.toUtf8().size() - 1, one.line->text.size());
            const QString line = textOf(one);
            for (qsizetype at = 0; (at = line.indexOf(text, at, Qt::CaseInsensitive)) >= 0 && at < length;
                 at += text.size())
                matches.push_back({{row, side, int(at)}, int(text.size())});
        }
    return matches.empty() ? findShortened(text) : matches;
}

std::vector<TextLayout::Match> TextLayout::findShortened(const QString &text) const {
    std::vector<Match> matches;
    for (int row = 0; row < std::ssize(rows_) && !text.isEmpty(); ++row)
        for (int side = 0; side < sides_; ++side) {
            const Cell &one = cell(row, side);
            if (!one.line)
                continue;
            for (const ShortName &name : one.line->shortNames)
                if (name.begin >= one.begin && name.begin < one.end &&
                    QString::fromStdString(name.exact).contains(text, Qt::CaseInsensitive))
                    matches.push_back({{row, side, columnsOf(one.text().substr(0, name.begin - one.begin))},
                                       columnsOf(one.line->textOf(name))});
        }
    return matches;
}

QString TextLayout::textBetween(TextPosition from, TextPosition to) const {
    QString text;
    for (int row = from.row; row <= to.row; ++row) {
        const Cell &one = cell(row, from.side);
        if (!one.line)
            continue;
        if (!text.isNull() && !one.continues)
            text += '\n';
        text += (row == to.row ? textOf(one).left(to.column) : textOf(one))
                    .mid(row == from.row ? from.column : 0);
    }
    return text;
}

} // namespace irscope
