#include "views/tools/edit/code_editor.h"

#include "syntax/tokens.h"

#include <QPainter>
#include <QTextBlock>

#include <limits>

namespace irscope {
namespace {

/// Returns the token's kind. Without a listing's references, the tokenizer takes value names for types.
Token::Kind kindOf(const Token &token, std::string_view line) {
    const std::string_view word = line.substr(token.begin, token.length);
    const bool isValue = word.starts_with('%') && !word.starts_with("%struct.") &&
                         !word.starts_with("%union.") && !word.starts_with("%class.");
    const bool isLabel = token.begin == 0 && line.substr(token.length).starts_with(':');
    return isValue || isLabel ? Token::Kind::Local : token.kind;
}

} // namespace

CodeEditor::CodeEditor(const Appearance &appearance) : appearance_(appearance), gutter_(new QWidget(this)) {
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    gutter_->installEventFilter(this);
    connect(&appearance, &Appearance::changed, this, &CodeEditor::restyle);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (std::exchange(errorLine_, 0) != 0)
            setExtraSelections({});
    });
    restyle();
}

void CodeEditor::restyle() {
    setFont(codeFont(appearance_.codePixels()));
    QPalette colours = palette();
    colours.setColor(QPalette::Base, appearance_.theme().background);
    colours.setColor(QPalette::Text, appearance_.theme().text);
    setPalette(colours);
    placeGutter();
}

void CodeEditor::goToLine(int line) {
    setTextCursor(QTextCursor(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1)));
    centerCursor();
}

void CodeEditor::markError(int line, int column) {
    goToLine(line);
    QTextCursor cursor = textCursor();
    const QString text = cursor.block().text();
    const qsizetype start = QString::fromUtf8(text.toUtf8().left(std::max(column, 1) - 1)).size();
    const qsizetype space = text.indexOf(' ', start + 1);
    cursor.setPosition(cursor.block().position() + static_cast<int>(start));
    setTextCursor(cursor);

    const Theme &theme = appearance_.theme();
    QTextEdit::ExtraSelection row{cursor};
    row.format.setBackground(theme.tint(theme.removed, 0.16F));
    row.format.setProperty(QTextFormat::FullWidthSelection, true);
    QTextEdit::ExtraSelection word{cursor};
    word.cursor.setPosition(cursor.block().position() + static_cast<int>(space < 0 ? text.size() : space),
                            QTextCursor::KeepAnchor);
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(theme.removed);
    word.format.setBackground(theme.tint(theme.removed, Theme::maxTint));
    setExtraSelections({row, word});
    errorLine_ = cursor.blockNumber() + 1;
    gutter_->update();
}

void CodeEditor::colour(QTextBlock block) {
    const QString text = block.text();
    const int state =
        static_cast<int>(qHash(text, number(appearance_.theme().kind)) & std::numeric_limits<int>::max());
    if (block.userState() == state)
        return;
    block.setUserState(state);
    // In Latin-1 each character is one byte, so token offsets are also QString positions.
    const Line line{.text = text.toLatin1().toStdString()};
    QList<QTextLayout::FormatRange> formats;
    for (const Token &token : tokenize(line)) {
        formats.append({static_cast<int>(token.begin), static_cast<int>(token.length), {}});
        formats.back().format.setForeground(appearance_.theme().of(kindOf(token, line.text)));
    }
    block.layout()->setFormats(formats);
}

// QSyntaxHighlighter would colour every line at once, which takes a second for a large function.
void CodeEditor::paintEvent(QPaintEvent *event) {
    QTextBlock block = firstVisibleBlock();
    for (int rows = viewport()->height() / fontMetrics().height() + 2; rows > 0 && block.isValid(); --rows) {
        colour(block);
        block = block.next();
    }
    QPlainTextEdit::paintEvent(event);
}

void CodeEditor::resizeEvent(QResizeEvent *event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void CodeEditor::placeGutter() {
    const int width = fontMetrics().horizontalAdvance(QString::number(blockCount()) + "000");
    setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(contentsRect().left(), contentsRect().top(), width, viewport()->height());
}

bool CodeEditor::eventFilter(QObject *watched, QEvent *event) {
    if (watched != gutter_ || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    paintGutter();
    return true;
}

void CodeEditor::paintGutter() {
    const Theme &theme = appearance_.theme();
    QPainter painter(gutter_);
    painter.setFont(font());
    painter.fillRect(gutter_->rect(), theme.panel);
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF bounds = blockBoundingGeometry(block).translated(contentOffset());
        if (bounds.top() > gutter_->height())
            break;
        const QRectF row(2, bounds.top(), gutter_->width() - 8, fontMetrics().height());
        const bool isErrorLine = block.blockNumber() + 1 == errorLine_;
        painter.setPen(isErrorLine ? theme.removed : theme.dimText);
        painter.drawText(row, Qt::AlignRight, QString::number(block.blockNumber() + 1));
        if (isErrorLine)
            painter.drawText(row, Qt::AlignLeft, "✕");
    }
}

} // namespace irscope
