#include "views/tools/lessons/note_text.h"

#include "views/widgets/appearance.h"

#include <QAbstractTextDocumentLayout>
#include <QEvent>
#include <QtMath>

namespace irscope {
namespace {

/// Longer text is truncated, since laying it out would block the GUI thread.
constexpr qsizetype longestText = 20'000;

void writeLine(QTextCursor &cursor, const QString &line, const QTextCharFormat &code) {
    const QStringList pieces = line.split('`');
    for (qsizetype i = 0; i < pieces.size(); ++i) {
        const bool isOpen = i % 2 == 1;
        const bool isClosed = i + 1 < pieces.size();
        cursor.insertText(isOpen && !isClosed ? '`' + pieces[i] : pieces[i],
                          isOpen && isClosed ? code : QTextCharFormat());
    }
}

} // namespace

NoteText::NoteText(const Appearance &appearance) : appearance_(appearance) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(QFrame::NoFrame);
    document()->setDocumentMargin(3);
    connect(&appearance, &Appearance::changed, this, &NoteText::write);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &NoteText::fit);
}

void NoteText::setContent(Content content) {
    if (content == content_)
        return;
    content_ = std::move(content);
    write();
}

void NoteText::changeEvent(QEvent *event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        write();
}

void NoteText::write() {
    const Theme &theme = appearance_.theme();
    QTextCharFormat code;
    code.setFont(codeFont(QFontInfo(font()).pixelSize()));
    code.setBackground(theme.background);
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    QTextBlockFormat spaced;
    spaced.setTopMargin(fontMetrics().height() / 4.0);

    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    if (!content_.lead.isEmpty())
        cursor.insertText(content_.lead + ' ', bold);
    QString text = QString(content_.text).remove('\r');
    if (text.size() > longestText)
        text = text.left(longestText) + tr("… (the rest is too long to show)");
    for (bool isFirst = true; const QString &line : text.split('\n', Qt::SkipEmptyParts)) {
        if (!std::exchange(isFirst, false))
            cursor.insertBlock(spaced, {});
        writeLine(cursor, line, code);
    }
    if (!content_.warning.isEmpty()) {
        spaced.setBackground(theme.tint(theme.changed, 0.25F));
        if (!cursor.atStart())
            cursor.insertBlock(spaced, {});
        cursor.insertText(content_.warning, bold);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

void NoteText::fit() {
    const int most = 8 * fontMetrics().lineSpacing();
    const int wanted = qCeil(document()->size().height());
    setVerticalScrollBarPolicy(wanted > most ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    height_ = std::min(wanted, most);
    updateGeometry();
}

} // namespace irscope
