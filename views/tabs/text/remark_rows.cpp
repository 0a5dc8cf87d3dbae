#include "views/tabs/text/remark_rows.h"

#include "demangle/readable_names.h"
#include "render/text/code.h"

#include <QFontMetricsF>
#include <QGuiApplication>
#include <QStringList>
#include <QTextLayout>

#include <map>
#include <unordered_map>

namespace irscope {
namespace {

/// The maximum number of remarks under one line. Further remarks share the place of the last.
constexpr std::size_t maxRemarks = 5;
constexpr qsizetype maxRowsOfRemark = 8;
/// The maximum number of remarks read for one line; a tooltip has no room for more.
constexpr std::size_t maxInTooltip = 40;

/// The last row of a line, under which its remarks are inserted.
struct Anchor {
    int row = -1;
    int side = 0;
    const Line *line = nullptr;
    bool isCurrent = false; ///< True if the line is on the "after" side.
};

using Anchors = std::unordered_map<ValueId, Anchor>;

void findAnchors(const std::vector<Row> &rows, Anchors &anchors) {
    for (int row = 0; row < std::ssize(rows); ++row)
        for (const int side : {0, 1}) {
            const Cell &cell = side == 0 ? rows[row].left : rows[row].right;
            if (!cell.line || cell.line->kind == LineKind::Comment)
                continue;
            if (const auto found = anchors.find(cell.line->value);
                found != anchors.end() && (cell.isAfter || !found->second.isCurrent))
                found->second = {row, side, cell.line, cell.isAfter};
        }
}

QString textOf(const Remark &remark, bool shortNames) {
    const QString message =
        QString::fromStdString(shortNames ? readableName(remark.message) : remark.message).trimmed();
    return (remark.kind == Remark::Kind::Missed   ? QObject::tr("Missed: %1")
            : remark.kind == Remark::Kind::Passed ? QObject::tr("Done: %1")
                                                  : QObject::tr("Note: %1"))
        .arg(message);
}

/// Returns a row, not yet wrapped, for each of one line's remarks. Passes often repeat a message, so
/// duplicates are merged.
std::vector<RemarkRow> rowsOf(const std::vector<const Remark *> &remarks, const Anchor &anchor,
                              bool shortNames) {
    std::vector<std::pair<const Remark *, int>> distinct;
    std::unordered_map<std::string_view, std::size_t> indices;
    for (const Remark *remark : remarks) {
        const auto [position, isNew] = indices.try_emplace(remark->message, distinct.size());
        if (isNew)
            distinct.emplace_back(remark, 0);
        ++distinct[position->second].second;
    }
    std::vector<RemarkRow> rows;
    QStringList rest;
    for (const auto &[remark, times] : std::span(distinct).first(std::min(distinct.size(), maxInTooltip))) {
        const QString count = times > 1 ? QObject::tr("%L1× ").arg(times) : QString();
        const QString text = count + textOf(*remark, shortNames);
        const QString exact = count + textOf(*remark, false);
        if (distinct.size() <= maxRemarks || rows.size() + 1 < maxRemarks)
            rows.push_back({remark->kind, displayName(text.simplified().toStdString()),
                            text == exact ? text : text + "\n\n" + exact, anchor.line, anchor.side});
        else
            rest << text;
    }
    if (!rest.isEmpty())
        rows.push_back({Remark::Kind::Analysis,
                        QObject::tr("and %L1 more remarks").arg(distinct.size() - rows.size()),
                        rest.join('\n'), anchor.line, anchor.side});
    return rows;
}

std::vector<RemarkRow> wrapped(RemarkRow remark, const RemarkFormat &format) {
    const double room = (format.columns.at(remark.side) - RemarkRow::indent) *
                            CodeStyle(Theme::light(), format.pixels).advance -
                        2 * RemarkRow::padding;
    const QFontMetricsF metrics(remarkFont(remark.kind, format.pixels));
    constexpr qsizetype longest = 4000;
    QTextLayout layout(remark.label.left(longest), remarkFont(remark.kind, format.pixels));
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList texts;
    layout.beginLayout();
    for (QTextLine line; texts.size() < maxRowsOfRemark && (line = layout.createLine()).isValid();) {
        line.setLineWidth(room);
        texts << (texts.size() + 1 < maxRowsOfRemark
                      ? layout.text().mid(line.textStart(), line.textLength()).trimmed()
                      : metrics.elidedText(layout.text().mid(line.textStart()), Qt::ElideRight, room));
        remark.width = std::max(remark.width, metrics.horizontalAdvance(texts.back()));
    }
    layout.endLayout();
    std::vector<RemarkRow> rows(texts.size(), remark);
    for (qsizetype i = 0; i < texts.size(); ++i) {
        rows[i].text = texts[i];
        rows[i].isFirst = i == 0;
        rows[i].isLast = i + 1 == texts.size();
    }
    return rows;
}

} // namespace

QFont remarkFont(Remark::Kind kind, int pixels) {
    QFont font = QGuiApplication::font();
    font.setPixelSize(pixels);
    font.setItalic(kind == Remark::Kind::Missed);
    return font;
}

std::vector<RemarkRow> insertRemarks(std::vector<Row> &rows, std::span<const Remark> remarks,
                                     ValueId function, const RemarkFormat &format) {
    const auto counts = [&](const Remark &remark) {
        return function == ValueId::None || remark.functionId == function;
    };
    Anchors anchors;
    for (const Remark &remark : remarks)
        if (counts(remark))
            for (const ValueId id : {remark.instruction, remark.block, remark.functionId})
                anchors.try_emplace(id);
    anchors.erase(ValueId::None);
    if (anchors.empty())
        return {};
    findAnchors(rows, anchors);

    std::map<std::pair<int, int>, std::pair<Anchor, std::vector<const Remark *>>> byPosition;
    for (const Remark &remark : remarks)
        for (const ValueId id : {remark.instruction, remark.block, remark.functionId})
            if (const auto found = anchors.find(id);
                counts(remark) && found != anchors.end() && found->second.line) {
                auto &[anchor, atAnchor] = byPosition[{found->second.row, found->second.side}];
                anchor = found->second;
                atAnchor.push_back(&remark);
                break;
            }

    std::vector<RemarkRow> placed;
    std::vector<Row> result;
    result.reserve(rows.size() + byPosition.size());
    auto done = rows.begin();
    for (const auto &[position, group] : byPosition) {
        // The line on the other side may take more rows.
        auto end = rows.begin() + position.first + 1;
        while (end != rows.end() && end->continues())
            ++end;
        end = std::max(end, done);
        result.insert(result.end(), done, end);
        done = end;
        for (const RemarkRow &remark : rowsOf(group.second, group.first, format.shortNames))
            for (RemarkRow &row : wrapped(remark, format)) {
                result.push_back({.note = int(placed.size())});
                placed.push_back(std::move(row));
            }
    }
    result.insert(result.end(), done, rows.end());
    rows = std::move(result);
    return placed;
}

} // namespace irscope
