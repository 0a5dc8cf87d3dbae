#include "render/text/code.h"

#include "base/text.h"
#include "syntax/machine_text.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace irscope {

CodeStyle::CodeStyle(const Theme &theme, int pixels) : theme(theme), font(codeFont(pixels)) {
    const QFontMetricsF metrics(font);
    advance = metrics.horizontalAdvance(QString(100, 'm')) / 100;
    height = std::round(pixels * 1.36);
    baseline = std::round((height + metrics.ascent() - metrics.descent()) / 2);
}

int columnsOf(std::string_view text) {
    return static_cast<int>(std::ranges::count_if(text, [](char c) { return !isContinuationByte(c); }));
}

MarkedTokens::MarkedTokens(const Cell &cell)
    : tokens(tokenize(*cell.line)),
      changed(cell.counterpart ? changedTokens(*cell.line, *cell.counterpart, cell.isAfter)
                               : std::vector<bool>(tokens.size())) {}

void drawCode(QPainter &painter, QPointF origin, const Cell &cell, const MarkedTokens &marked,
              const CodeStyle &style, int first, int last, std::span<const Highlight> highlights) {
    const std::string_view text = cell.line->text;
    const Theme &theme = style.theme;
    const QColor emphasis = theme.tint(cell.isAfter ? theme.added : theme.removed, Theme::maxTint);
    std::uint32_t counted = cell.begin;
    int column = 0;
    std::vector<std::tuple<double, Token::Kind, std::string_view>> words;
    const auto start = std::ranges::upper_bound(
        marked.tokens, cell.begin, {}, [](const Token &token) { return token.begin + token.length; });
    const std::vector<RegisterOperand> registers =
        isRegister(style.highlighted) && cell.line->language == Language::Machine
            ? registersIn(cell.line->text)
            : std::vector<RegisterOperand>();
    for (auto token = start; token != marked.tokens.end() && token->begin < cell.end && column <= last;
         ++token) {
        const std::uint32_t begin = std::max(token->begin, cell.begin);
        const std::uint32_t length = std::min(token->begin + token->length, cell.end) - begin;
        column += columnsOf(text.substr(counted, begin - counted));
        counted = begin;
        // An array's initialiser can be one token of a million characters, so draw only the visible part.
        const std::size_t skipped = first > column + 256 ? std::min<std::size_t>(first - column, length) : 0;
        const std::size_t room = 4 * (static_cast<std::size_t>(last) - column - skipped + 1);
        const std::string_view word = text.substr(begin, length).substr(skipped, room);
        const QRectF box(origin.x() + (column + skipped) * style.advance, origin.y(),
                         columnsOf(word) * style.advance, style.height);
        if (column + static_cast<int>(length) < first)
            continue;

        if (const std::size_t i = token - marked.tokens.begin(); marked.changed[i]) {
            // The space between two changed tokens is marked with them.
            const bool joins = i + 1 < marked.tokens.size() && marked.changed[i + 1] &&
                               token[1].begin < cell.end &&
                               token[1].begin == token->begin + token->length + 1;
            const QRectF area = box.adjusted(0, 0, joins ? style.advance : 0, 0);
            painter.fillRect(area, emphasis);
            painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1),
                             cell.isAfter ? theme.added : theme.removed);
        }
        const Reference *reference =
            token->reference < 0 ? nullptr : &cell.line->references[token->reference];
        const auto virtualRegister = std::ranges::find(registers, token->begin, &RegisterOperand::begin);
        if (reference ? reference->refersTo(style.highlighted)
                      : virtualRegister != registers.end() && virtualRegister->id == style.highlighted) {
            const bool defines =
                reference ? reference->kind == Placeholder::Kind::Result : virtualRegister->writes;
            // The definition is boxed more heavily than the uses.
            painter.setPen(QPen(theme.accent, defines ? 2 : 0.8));
            painter.setBrush(theme.tint(theme.accent, 0.2F));
            painter.drawRoundedRect(box.adjusted(-1, 0.5, 1, -0.5), 2, 2);
        }
        words.emplace_back(box.left(), token->kind, word);
    }
    for (const Highlight &highlight : highlights)
        painter.fillRect(highlight.area.adjusted(0, 0, 0, -1), highlight.colour);
    for (const auto &[left, kind, word] : words) {
        painter.setPen(theme.of(kind));
        painter.drawText(QPointF(left, origin.y() + style.baseline), displayName(word));
    }
}

std::size_t offsetAt(const Cell &cell, int column) {
    for (std::size_t at = cell.begin; at < cell.end && column >= 0; ++at)
        if (!isContinuationByte(cell.line->text[at]) && column-- == 0)
            return at;
    return std::string::npos;
}

const Reference *referenceAt(const Cell &cell, int column) {
    const std::size_t at = offsetAt(cell, column);
    for (const Reference &reference : cell.line->references)
        if (at >= reference.begin && at < reference.begin + reference.length)
            return &reference;
    return nullptr;
}

} // namespace irscope
