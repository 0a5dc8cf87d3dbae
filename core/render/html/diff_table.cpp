#include "render/html/diff_table.h"

#include "render/text/code.h"
#include "syntax/source_paths.h"

namespace irscope {
namespace {

/// Rows are truncated, since an array's initialiser can be a line of a million characters.
constexpr std::uint32_t longestRow = 2000;

bool isMarked(const Cell &cell, ReportSection::Highlight highlight) {
    if (!cell.line)
        return false;
    return highlight.value != ValueId::None
               ? cell.line->value == highlight.value
               : highlight.block != ValueId::None && cell.line->block == highlight.block;
}

/// A page is mostly tokens, so the commonest kinds get the shortest tags, and names get none.
QString tagged(const QString &word, Token::Kind kind) {
    using enum Token::Kind;
    if (kind == Plain || kind == Local)
        return word;
    // These three have nearly the same colour.
    const auto *const tag =
        std::ranges::find(shortTags, kind == Metadata || kind == Comment ? Keyword : kind, &ShortTag::kind);
    return tag == shortTags.end() ? QStringLiteral("<span class=t%1>").arg(number(kind)) + word + "</span>"
                                  : '<' + QString(tag->name) + '>' + word + "</" + tag->name + '>';
}

QString codeOf(const Cell &cell, ValueId highlighted) {
    const std::string_view text = cell.line->text;
    // Others will read the page, so paths are shortened. That invalidates the token offsets.
    if (text.find('/') != text.npos)
        if (const std::string shorter = withRelativeSourcePaths(text); shorter != text)
            return cell.begin == 0 ? escaped(std::string_view(shorter).substr(0, longestRow)) : QString();
    const std::uint32_t end = std::min(cell.end, cell.begin + longestRow);
    const MarkedTokens marked(cell);
    QString html;
    std::uint32_t done = cell.begin;
    for (std::size_t i = 0; i < marked.tokens.size(); ++i) {
        const Token &token = marked.tokens[i];
        if (token.begin < done || token.begin >= end)
            continue;
        html += escaped(text.substr(done, token.begin - done));
        done = std::min(token.begin + token.length, end);
        QString word = tagged(escaped(text.substr(token.begin, done - token.begin)), token.kind);
        if (token.reference >= 0 && highlighted != ValueId::None &&
            cell.line->references[token.reference].refersTo(highlighted))
            word = "<mark>" + word + "</mark>";
        html += !marked.changed[i] ? word
                : cell.isAfter     ? "<ins>" + word + "</ins>"
                                   : "<del>" + word + "</del>";
    }
    html.remove("</ins><ins>").remove("</del><del>");
    html.replace("</i> <i>", " ").replace("</i>, <i>", ", ").remove("</i><i>");
    return html + escaped(text.substr(done, end - done)) + (end < cell.end ? "…" : "");
}

QString cellsOf(const Cell &cell, ReportSection::Highlight highlight) {
    if (!cell.line)
        return "<td class=none><td>";
    const QString kind =
        std::array{"", "changed", "added", "removed", "moved", "moved"}.at(number(cell.mark));
    const QString start = isMarked(cell, highlight) ? "<td class=\"marked " + kind + "\">"
                          : kind.isEmpty()          ? "<td>"
                                                    : "<td class=" + kind + '>';
    return start + QString(signOf(cell.mark)).trimmed().toHtmlEscaped() + "<td>" +
           codeOf(cell, highlight.value);
}

} // namespace

QString escaped(std::string_view text) {
    return displayName(text).toHtmlEscaped();
}

QString diffTable(const Comparison &comparison, ReportSection::Highlight highlight, const QString &before,
                  const QString &after, qsizetype maxLength) {
    const bool isSplit =
        comparison.differs && !comparison.before.lines.empty() && !comparison.after.lines.empty();
    const std::vector<Row> rows = isSplit ? sideBySideRows(comparison) : unifiedRows(comparison);
    std::vector<Fold> folds = foldsOf(rows);
    std::erase_if(folds, [&](const Fold &fold) {
        return std::ranges::any_of(std::span(rows).subspan(fold.first, fold.count),
                                   [&](const Row &row) { return isMarked(row.left, highlight); });
    });

    QString html = "<table><col class=sign><col>";
    html += isSplit              ? "<col class=sign><col><thead><tr><th colspan=2>Before: " + before +
                                       "<th colspan=2>After: " + after
            : before == after    ? "<thead><tr><th colspan=2>At " + after
            : comparison.differs ? "<thead><tr><th colspan=2>From " + before + " to " + after
                                 : "<thead><tr><th colspan=2>No change from " + before + " to " + after;
    html += "<tbody>\n";
    auto fold = folds.begin();
    for (int i = 0; i < std::ssize(rows) && html.size() <= maxLength; ++i) {
        if (fold != folds.end() && fold->first == i) {
            html += QStringLiteral("<tr><td class=fold colspan=%1>⋯ %2 unchanged %3\n")
                        .arg(isSplit ? 4 : 2)
                        .arg(fold->count)
                        .arg(fold->count == 1 ? "line" : "lines");
            i += fold++->count - 1;
        } else {
            html += "<tr>" + cellsOf(rows[i].left, highlight) +
                    (isSplit ? cellsOf(rows[i].right, highlight) : QString());
        }
    }
    return html + "</table>\n";
}

} // namespace irscope
