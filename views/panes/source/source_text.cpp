#include "views/panes/source/source_text.h"

#include "base/line_ends.h"
#include "render/text/code.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace irscope {
namespace {

constexpr int tabWidth = 4;
constexpr int gutterColumns = 15;
constexpr int longestLine = 2000;

QString expanded(const QByteArray &bytes) {
    QString text;
    for (const QChar c : QString::fromUtf8(bytes.left(longestLine)))
        text += c == '\t' ? QString(tabWidth - text.size() % tabWidth, ' ') : QString(c);
    return text;
}

} // namespace

SourceText::SourceText(const Appearance &appearance) : appearance_(appearance) {
    setAccessibleName(tr("Source"));
    setFrameShape(NoFrame);
    connect(&appearance, &Appearance::changed, this, [this] {
        fitScrollBars();
        viewport()->update();
    });
}

void SourceText::setText(QByteArray text) {
    text_ =
        text.contains('\r') ? QByteArray::fromStdString(withLineFeeds(text.toStdString())) : std::move(text);
    starts_ = {0};
    longest_ = 0;
    while (starts_.back() < text_.size()) {
        const qsizetype end = text_.indexOf('\n', starts_.back());
        const qsizetype following = (end < 0 ? text_.size() : end) + 1;
        longest_ = std::clamp<qsizetype>(following - starts_.back(), longest_, longestLine);
        starts_.push_back(following);
    }
    resizeEvent(nullptr); // The line to reveal may have been chosen before the text was read.
    viewport()->update();
}

void SourceText::setMarks(Marks marks) {
    marks_ = std::move(marks);
    viewport()->update();
}

QByteArray SourceText::line(int number) const {
    if (number < 1 || number > lineCount())
        return {};
    const QByteArray bytes = text_.mid(starts_[number - 1], starts_[number] - starts_[number - 1] - 1);
    return bytes.endsWith('\r') ? bytes.chopped(1) : bytes;
}

int SourceText::rowHeight() const {
    return qRound(CodeStyle(appearance_.theme(), appearance_.codePixels()).height);
}

QRect SourceText::rectOf(int line) const {
    return {0, (line - 1 - verticalScrollBar()->value()) * rowHeight(), viewport()->width(), rowHeight()};
}

void SourceText::fitScrollBars() {
    const CodeStyle style(appearance_.theme(), appearance_.codePixels());
    const int rows = viewport()->height() / rowHeight();
    verticalScrollBar()->setRange(0, std::max(0, lineCount() - rows));
    verticalScrollBar()->setPageStep(rows);
    const int columns = static_cast<int>(viewport()->width() / style.advance) - gutterColumns;
    horizontalScrollBar()->setRange(0, std::max(0, longest_ - columns));
    horizontalScrollBar()->setPageStep(columns);
}

void SourceText::reveal(int line) {
    lineToReveal_ = line;
    if (!viewport()->rect().contains(rectOf(line)))
        verticalScrollBar()->setValue(line - 1 - verticalScrollBar()->pageStep() / 3);
}

void SourceText::resizeEvent(QResizeEvent *) {
    fitScrollBars();
    if (lineToReveal_ != 0)
        reveal(lineToReveal_);
}

void SourceText::paintEvent(QPaintEvent *) {
    const Theme &theme = appearance_.theme();
    const CodeStyle style(theme, appearance_.codePixels());
    const double gutter = gutterColumns * style.advance;
    const int scrolled = horizontalScrollBar()->value();
    QPainter painter(viewport());
    painter.setFont(style.font);
    painter.fillRect(viewport()->rect(), theme.background);
    painter.fillRect(QRectF(0, 0, gutter - style.advance, viewport()->height()), theme.panel);
    for (int at = verticalScrollBar()->value() + 1;
         at <= lineCount() && rectOf(at).top() < viewport()->height(); ++at) {
        const QRect row = rectOf(at);
        const auto count = marks_.instructions.find(at);
        const auto highlighted = marks_.highlighted.find(at);
        const bool hasCode = count != marks_.instructions.end();
        if (highlighted != marks_.highlighted.end()) {
            painter.fillRect(row, theme.tint(theme.accent, 0.2F));
            painter.fillRect(QRect(0, row.top(), 3, row.height()), theme.accent);
        }
        const double baseline = row.top() + style.baseline;
        painter.setPen(theme.dimText);
        painter.drawText(QPointF(0, baseline), QStringLiteral("%1").arg(at, 7));
        painter.setPen(theme.accent);
        if (hasCode)
            painter.drawText(QPointF(7 * style.advance, baseline),
                             QStringLiteral("%1×").arg(count->second, 5));
        painter.setPen(hasCode ? theme.text : theme.dimText);
        painter.drawText(QPointF(gutter, baseline), expanded(line(at)).mid(scrolled));
        if (highlighted != marks_.highlighted.end() && highlighted->second > 0)
            if (const qsizetype column = expanded(line(at).left(highlighted->second - 1)).size() - scrolled;
                column >= 0)
                painter.fillRect(QRectF(gutter + column * style.advance, row.bottom() - 1, style.advance, 2),
                                 theme.accent);
    }
}

void SourceText::mousePressEvent(QMouseEvent *event) {
    const int at = verticalScrollBar()->value() + event->position().toPoint().y() / rowHeight() + 1;
    if (event->button() == Qt::LeftButton && at <= lineCount())
        emit lineActivated(at);
}

void SourceText::keyPressEvent(QKeyEvent *event) {
    const std::map<int, int> &lines = marks_.instructions;
    const int current = marks_.highlighted.empty() ? 0 : marks_.highlighted.begin()->first;
    if (event->key() == Qt::Key_Down && lines.upper_bound(current) != lines.end())
        emit lineActivated(lines.upper_bound(current)->first);
    else if (event->key() == Qt::Key_Up && lines.lower_bound(current) != lines.begin())
        emit lineActivated(std::prev(lines.lower_bound(current))->first);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

} // namespace irscope
