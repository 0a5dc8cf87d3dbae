/// Draws the editor's line numbers, tints, marks and highlights.
#include "views/widgets/editor/code_editing.h"
#include "views/widgets/editor/find_bar.h"
#include "views/widgets/editor/source_editor.h"
#include "views/widgets/widgets.h"

#include <QPainter>
#include <QToolTip>

namespace irscope {
namespace {

QColor colourOf(const CodeDocument::Mark &mark, const Theme &theme) {
    return mark.isError ? theme.removed : theme.changed;
}

} // namespace

void SourceEditor::updateSelections() {
    if (!code_)
        return;
    const Theme &theme = appearance_.theme();
    QList<QTextEdit::ExtraSelection> selections;
    const auto select = [&](int position, int length, const QColor &background) -> QTextCharFormat & {
        QTextCursor range(code_);
        range.setPosition(position);
        range.setPosition(position + length, QTextCursor::KeepAnchor);
        selections.append({range, {}});
        selections.back().format.setBackground(background);
        return selections.back().format;
    };
    for (const CodeDocument::Mark &mark : code_->marks()) {
        if (mark.range.isNull())
            continue;
        const int begin = mark.range.selectionStart();
        QTextCharFormat &format = select(begin, mark.range.selectionEnd() - begin,
                                         theme.tint(colourOf(mark, theme), Theme::maxTint));
        format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        format.setUnderlineColor(colourOf(mark, theme));
    }
    if (find_->isVisible())
        for (const auto &[block, rect] : visibleBlocks())
            for (const auto &[at, length] : find_->matchesIn(block.text()))
                select(block.position() + at, length, theme.searchMatch);
    for (const int at : {textCursor().position() - 1, textCursor().position()})
        if (const std::optional<int> partner = matchingBracket(*code_, at)) {
            for (const int bracket : {at, *partner})
                select(bracket, 1, theme.tint(theme.accent, Theme::maxTint)).setForeground(theme.text);
            break;
        }
    setExtraSelections(selections);
}

void SourceEditor::setLineNotes(QHash<int, LineNote> notes) {
    notes_ = std::move(notes);
    viewport()->update();
    gutter_->update();
}

const LineNote *SourceEditor::noteIn(const QTextBlock &block) const {
    const auto found =
        notes_.isEmpty() || !block.isValid() ? notes_.end() : notes_.find(code_->compiledLineOf(block));
    return found == notes_.end() ? nullptr : &*found;
}

void SourceEditor::showToolTip(const QHelpEvent &event, QWidget &over) {
    const QTextBlock block = blockAt(event.pos().y());
    QStringList messages;
    for (const CodeDocument::Mark &mark : code_->marks())
        if (mark.isIn(block))
            messages << (mark.isError ? tr("Error: %1") : tr("Warning: %1")).arg(mark.message);
    if (const LineNote *note = noteIn(block); note && (&over == gutter_ || !note->text.isEmpty()))
        messages << note->tooltip.trimmed();
    QToolTip::showText(event.globalPos(), messages.isEmpty() ? QString() : plainTooltip(messages.join('\n')),
                       &over);
}

void SourceEditor::paintEvent(QPaintEvent *event) {
    code_->prepareToShow(firstVisibleBlock(), viewport()->height() / fontMetrics().height() + 2);
    const Theme &theme = appearance_.theme();
    const std::vector<std::pair<QTextBlock, QRectF>> blocks = visibleBlocks();
    QPainter painter(viewport());
    for (const auto &[block, rect] : blocks) {
        const int line = tints_.isEmpty() && linkedLine_ == 0 ? 0 : code_->compiledLineOf(block);
        const CodeDocument::Mark *mark = markIn(block);
        if (mark && mark->isError)
            painter.fillRect(rect, theme.tint(theme.removed, 0.1F));
        else if (tints_.contains(line))
            painter.fillRect(rect, tints_[line]);
        if (line > 0 && line == linkedLine_)
            painter.fillRect(QRectF(rect.topLeft(), QSizeF(3, rect.height())), theme.accent);
        const LineNote *note = noteIn(block);
        if ((!mark && !note) || block.layout()->lineCount() == 0)
            continue;
        // A message follows its line if there is room for a useful part of it.
        const qreal gap = 3 * fontMetrics().averageCharWidth();
        const QRectF last = block.layout()->lineAt(block.layout()->lineCount() - 1).naturalTextRect();
        const QRectF room = rect.adjusted(contentOffset().x() + last.right() + gap, last.top(), -2, 0);
        if (!mark) {
            painter.setPen(theme.changed);
            drawNote(painter, room.adjusted(-gap / 2, 0, 0, 0), *note, appearance_.codePixels());
        } else if (room.width() > 4 * gap) {
            painter.setPen(colourOf(*mark, theme));
            painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                             fontMetrics().elidedText(mark->message, Qt::ElideRight, int(room.width())));
        }
    }
    painter.end();
    QPlainTextEdit::paintEvent(event);
}

void SourceEditor::paintGutter() {
    const Theme &theme = appearance_.theme();
    QPainter painter(gutter_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(gutter_->rect(), theme.panel);
    if (code_->isEmpty() && code_->isReadOnly())
        return;
    const qreal digit = fontMetrics().horizontalAdvance('0');
    for (const auto &[block, rect] : visibleBlocks()) {
        const QRectF row(0, rect.top(), gutter_->width() - digit,
                         rect.height() / std::max(block.lineCount(), 1));
        const bool isLinked = linkedLine_ > 0 && code_->compiledLineOf(block) == linkedLine_;
        const bool isCurrent = block == textCursor().block() && hasFocus();
        const CodeDocument::Mark *mark = markIn(block);
        QFont numberFont = font();
        numberFont.setBold(isLinked || isCurrent);
        painter.setFont(numberFont);
        painter.setPen(mark        ? colourOf(*mark, theme)
                       : isLinked  ? theme.accent
                       : isCurrent ? theme.text
                                   : theme.dimText);
        painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, QString::number(block.blockNumber() + 1));
        // The shapes tell errors, warnings and remarks apart without colour.
        const QPointF centre(digit, row.center().y());
        if (const LineNote *note = mark ? nullptr : noteIn(block)) {
            const qreal side = digit * (note->text.isEmpty() ? 0.35 : 0.55);
            painter.setPen(note->isMissed ? theme.changed : theme.added);
            painter.setBrush(note->isMissed ? QBrush(theme.changed) : Qt::NoBrush);
            painter.drawPolygon(QPolygonF({{-side, 0}, {0, -side}, {side, 0}, {0, side}}).translated(centre));
        }
        if (!mark)
            continue;
        const qreal radius = digit * 0.55;
        painter.setPen(Qt::NoPen);
        painter.setBrush(colourOf(*mark, theme));
        if (mark->isError)
            painter.drawEllipse(centre, radius, radius);
        else
            painter.drawPolygon(
                QPolygonF({{-radius, radius}, {0, -radius}, {radius, radius}}).translated(centre));
    }
}

} // namespace irscope
