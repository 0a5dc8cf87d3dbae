#include "analysis/diff/rows.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "base/text.h"
#include "syntax/tokens.h"

#include <algorithm>

namespace irscope {
namespace {

constexpr int contextRows = 3;
constexpr int shortestFold = 4;

/// Returns the cells for one side of an entry, one per row of the line.
std::vector<Cell> cellsOf(const Comparison &comparison, const Comparison::Entry &entry, bool isAfter) {
    const Line *before = entry.before < 0 ? nullptr : &comparison.before.lines[entry.before];
    const Line *after = entry.after < 0 ? nullptr : &comparison.after.lines[entry.after];
    std::vector<Cell> cells = irscope::cellsOf(isAfter ? *after : *before);
    for (Cell &cell : cells) {
        cell.counterpart = !entry.textChanged ? nullptr : isAfter ? before : after;
        cell.mark = entry.mark;
        cell.isAfter = isAfter;
    }
    return cells;
}

/// Returns the key that pairs a removed line with an added line: a hash of its name, or else of its opcode.
std::uint64_t pairingKeyOf(const Line &line) {
    Hash hash = Hash().add(number(line.kind));
    for (const Token &token : tokenize(line)) {
        const std::string_view text = line.textOf(token);
        const bool isName = token.reference == 0 &&
                            line.references.front().kind == Placeholder::Kind::Result &&
                            !isDigit(text[text.size() > 1 && text[0] == '%']);
        if (isName || token.kind == Token::Kind::Opcode)
            return hash.add(text).value();
    }
    return hash.value();
}

std::vector<Cell> wrap(Cell cell, std::uint32_t columns) {
    constexpr std::size_t maxRows = 12;
    if (!cell.line || cell.end - cell.begin <= columns)
        return {cell};
    const std::string &text = cell.line->text;
    const bool minorTail = !cell.counterpart && cell.line->kind == LineKind::Instruction &&
                           cell.line->language != Language::Mlir;
    const std::size_t end =
        std::min<std::size_t>(cell.end, minorTail ? text.find(", !", cell.begin) : text.npos);
    // Further rows are indented more than their line, unless that takes half of the width.
    const std::size_t lineIndent = std::min(cell.text().find_first_not_of(' '), std::size_t{200});
    const std::uint8_t wrapIndent =
        std::max<std::size_t>(6, std::min<std::size_t>(lineIndent + 4, columns / 2));
    std::vector<Cell> cells;
    const auto edge = [&] { return cell.begin + columns - cell.indent; };
    const auto breakAt = [&](std::uint32_t offset) {
        if (offset <= cell.begin + wrapIndent || cells.size() + 1 >= maxRows)
            return false;
        cells.emplace_back(cell).end = offset;
        cell.begin = offset;
        cell.continues = true;
        cell.indent = wrapIndent;
        return true;
    };
    std::uint32_t lastSpace = 0;
    std::uint32_t lastOperand = 0;
    for (const Token &token : tokenize(*cell.line)) {
        if (token.begin < cell.begin || token.begin >= end)
            continue;
        const bool closes = text[token.begin] == ']' || text[token.begin] == '}';
        if (!closes && token.begin > 0 && (text[token.begin - 1] == ' ' || text[token.begin - 1] == '('))
            lastSpace = token.begin;
        if (token.begin > 1 && text.compare(token.begin - 2, 2, ", ") == 0)
            lastOperand = token.begin;
        const std::uint32_t tokenEnd = std::min(token.begin + token.length, cell.end);
        // An operand stays with its type, unless that leaves much of the row empty.
        if (tokenEnd > edge() && lastOperand + columns / 3 >= edge())
            breakAt(lastOperand);
        if (tokenEnd > edge())
            breakAt(lastSpace);
        // A word that is longer than a row is cut between two characters.
        while (tokenEnd > edge()) {
            std::uint32_t cut = edge();
            while (cut > cell.begin && isContinuationByte(text[cut]))
                --cut;
            if (!breakAt(cut))
                break;
        }
    }
    cells.push_back(cell);
    return cells;
}

void addOpposite(std::vector<Row> &rows, std::span<const Cell> left, std::span<const Cell> right) {
    for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i)
        rows.push_back({i < left.size() ? left[i] : Cell(), i < right.size() ? right[i] : Cell()});
}

class SideBySide {
public:
    explicit SideBySide(const Comparison &comparison) : comparison_(comparison) {}

    std::vector<Row> rows() {
        rows_.reserve(comparison_.entries.size());
        for (const Comparison::Entry &entry : comparison_.entries) {
            if (isOld(entry.mark) || isNew(entry.mark)) {
                (isOld(entry.mark) ? removed_ : added_).push_back(&entry);
                continue;
            }
            flush();
            addAligned(cellsOf(comparison_, entry, false), cellsOf(comparison_, entry, true));
        }
        flush();
        return std::move(rows_);
    }

private:
    using Entries = std::vector<const Comparison::Entry *>;

    /// Aligns the rows of a multi-line instruction, so that only the changed cases of a switch are marked.
    void addAligned(std::vector<Cell> left, std::vector<Cell> right) {
        const auto hashes = [](const std::vector<Cell> &cells) {
            std::vector<std::uint64_t> texts;
            texts.reserve(cells.size());
            for (const Cell &cell : cells)
                texts.push_back(Hash().add(cell.text()).value());
            return texts;
        };
        int i = 0;
        int j = 0;
        if (left.front().mark == LineChange::Changed && left.front().line->text != right.front().line->text)
            for (const auto &[x, y] : commonSubsequence(hashes(left), hashes(right))) {
                left[x].mark = right[y].mark = LineChange::Same;
                left[x].counterpart = right[y].counterpart = nullptr;
                addOpposite(rows_, std::span(left).subspan(i, x - i), std::span(right).subspan(j, y - j));
                rows_.push_back({left[x], right[y]});
                i = x + 1;
                j = y + 1;
            }
        addOpposite(rows_, std::span(left).subspan(i), std::span(right).subspan(j));
    }

    [[nodiscard]] std::vector<std::uint64_t> pairingKeys(const Entries &entries) const {
        std::vector<std::uint64_t> hashes;
        for (const Comparison::Entry *entry : entries) {
            const bool moved = entry->before >= 0 && entry->after >= 0;
            hashes.push_back(moved ? Hash().add(entry).value() : pairingKeyOf(comparison_.lineOf(*entry)));
        }
        return hashes;
    }

    /// Emits the removed and added lines between two unmoved lines, with similar lines opposite each other.
    void flush() {
        std::size_t i = 0;
        std::size_t j = 0;
        const auto upTo = [&](std::size_t endI, std::size_t endJ) {
            while (i < endI || j < endJ) {
                const auto left =
                    i < endI ? cellsOf(comparison_, *removed_[i++], false) : std::vector<Cell>();
                addOpposite(rows_, left,
                            j < endJ ? cellsOf(comparison_, *added_[j++], true) : std::vector<Cell>());
            }
        };
        if (!removed_.empty() && !added_.empty())
            for (const auto &[x, y] : commonSubsequence(pairingKeys(removed_), pairingKeys(added_))) {
                upTo(x, y);
                std::vector<Cell> left = cellsOf(comparison_, *removed_[i++], false);
                std::vector<Cell> right = cellsOf(comparison_, *added_[j++], true);
                for (Cell &cell : left)
                    cell.counterpart = right.front().line;
                for (Cell &cell : right)
                    cell.counterpart = left.front().line;
                addOpposite(rows_, left, right);
            }
        upTo(removed_.size(), added_.size());
        removed_.clear();
        added_.clear();
    }

    const Comparison &comparison_;
    std::vector<Row> rows_;
    Entries removed_;
    Entries added_;
};

/// The rows of the MLIR operations and labels that enclose a row, found by their indents.
class OpenRegions {
public:
    void add(int row, const Line &line) {
        // A label stands between its operation and its lines, and a closing line belongs to its operation.
        const std::size_t depth = 2 * line.text.find_first_not_of(' ') +
                                  (line.kind == LineKind::Label ? 2 : line.kind == LineKind::Closing);
        while (!open_.empty() && open_.back().depth >= depth && open_.back().line != &line)
            open_.pop_back();
        if (open_.empty() || open_.back().line != &line)
            open_.push_back({&line, depth, row});
    }

    void show(std::vector<bool> &shown) const {
        for (const Open &open : open_)
            shown[open.row] = true;
    }

private:
    struct Open {
        const Line *line;
        std::size_t depth;
        int row;
    };

    std::vector<Open> open_;
};

std::vector<Fold> foldsWithContext(const std::vector<Row> &rows, int context) {
    const int count = static_cast<int>(rows.size());
    std::vector<bool> shown(rows.size());
    int landmark = 0; // The label or header above.
    OpenRegions regions;
    for (int i = 0; i < count; ++i) {
        const Line *line = rows[i].right.line ? rows[i].right.line : rows[i].left.line;
        if (line && !rows[i].continues() && (line->kind == LineKind::Label || line->kind == LineKind::Header))
            landmark = i;
        const bool isNested = line && line->language == Language::Mlir;
        if (isNested && !rows[i].continues())
            regions.add(i, *line);
        if (!rows[i].isChangeOrNote())
            continue;
        if (isNested)
            regions.show(shown);
        else
            shown[landmark] = true;
        // A note follows the last row of its line, which can be a long switch.
        for (int above = i - 1;
             rows[i].note >= 0 && above > 0 && std::max(rows[above].left.begin, rows[above].right.begin) > 0;)
            shown[--above] = true;
        std::fill(shown.begin() + std::max(i - context, 0), shown.begin() + std::min(i + context + 1, count),
                  true);
    }
    // A wrapped line is shown whole or not at all.
    for (int i = count; i-- > 1;)
        if (rows[i].continues() && shown[i])
            shown[i - 1] = true;
    for (int i = 1; i < count; ++i)
        if (rows[i].continues() && shown[i - 1])
            shown[i] = true;
    std::vector<Fold> folds;
    for (int first = 0, end = 0; first < count; first = end + 1) {
        end = static_cast<int>(std::find(shown.begin() + first, shown.end(), true) - shown.begin());
        if (end - first >= shortestFold && end - first < count)
            folds.push_back({first, end - first});
    }
    return folds;
}

} // namespace

std::vector<Cell> cellsOf(const Line &line) {
    std::vector<Cell> cells;
    for (Cell cell{&line}; cell.begin <= line.text.size(); cell.begin = cell.end + 1) {
        cell.end = std::min(line.text.find('\n', cell.begin), line.text.size());
        cells.push_back(cell);
    }
    return cells;
}

std::vector<Row> sideBySideRows(const Comparison &comparison) {
    return SideBySide(comparison).rows();
}

std::vector<Row> unifiedRows(const Comparison &comparison) {
    return unifiedRows(sideBySideRows(comparison));
}

std::vector<Row> unifiedRows(const std::vector<Row> &sideBySide) {
    std::vector<Row> rows;
    // Held back, so that a run of changes shows all the old lines and then all the new lines.
    std::vector<Row> after;
    for (const Row &row : sideBySide) {
        if (!row.differs()) {
            rows.insert(rows.end(), after.begin(), after.end());
            after.clear();
            rows.push_back({row.right});
            continue;
        }
        for (Cell cell : {row.left, row.right}) {
            if (cell.mark == LineChange::Changed)
                cell.mark = cell.isAfter ? LineChange::Added : LineChange::Removed;
            if (cell.line)
                (cell.isAfter ? after : rows).push_back({cell});
        }
    }
    rows.insert(rows.end(), after.begin(), after.end());
    return rows;
}

std::vector<Row> wrapRows(const std::vector<Row> &rows, int columns) {
    std::vector<Row> result;
    result.reserve(rows.size());
    for (const Row &row : rows)
        addOpposite(result, wrap(row.left, columns), wrap(row.right, columns));
    return result;
}

bool suitsTwoColumns(const std::vector<Row> &rows, int columns) {
    constexpr int comfortableColumns = 100;
    int changed = 0;
    std::array<int, 2> filled{};
    std::size_t tooLong = 0;
    for (const Row &row : rows) {
        tooLong += int(std::max(row.left.end - row.left.begin, row.right.end - row.right.begin)) > columns;
        changed += row.differs();
        filled[0] += row.differs() && row.left.line;
        filled[1] += row.differs() && row.right.line;
    }
    return 4 * std::min(filled[0], filled[1]) > changed &&
           (columns >= comfortableColumns || 6 * tooLong <= rows.size());
}

std::vector<Fold> foldsOf(const std::vector<Row> &rows, int room) {
    const int count = static_cast<int>(rows.size());
    for (int context = contextRows; count > room; ++context) {
        std::vector<Fold> folds = foldsWithContext(rows, context);
        int visible = count;
        for (const Fold &fold : folds)
            visible -= fold.count - 1;
        if (visible >= room)
            return folds;
    }
    return {};
}

} // namespace irscope
