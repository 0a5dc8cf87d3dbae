#include "views/tabs/result/code_column.h"

#include "render/text/code.h"
#include "syntax/machine_text.h"
#include "views/widgets/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace irscope {
namespace {

constexpr int barWidth = 3;
constexpr int overviewWidth = 4;
constexpr int narrowestWrap = 24;

} // namespace

CodeColumn::CodeColumn(const Appearance &appearance) : appearance_(appearance) {
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setMouseTracking(true);
    connect(&appearance, &Appearance::changed, this, &CodeColumn::layOutRows);
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { revealed_ = -1; });
    accessibleItems_.count = [this] { return static_cast<int>(code_.lines.size()); };
    accessibleItems_.item = [this](int line) { return accessibleLine(line); };
    accessibleItems_.current = [this] { return current_; };
    accessibleItems_.select = [this](int line) { select(line, false); };
}

void CodeColumn::setCode(LinkedCode code) {
    const LinkedLine *old = currentLine();
    const auto same = old && code.request.map == code_.request.map
                          ? std::ranges::find(code.lines, old->line.key,
                                              [](const LinkedLine &linked) { return linked.line.key; })
                          : code.lines.end();
    current_ = anchor_ = same == code.lines.end() ? -1 : static_cast<int>(same - code.lines.begin());
    code_ = std::move(code);
    notes_.clear();
    revealed_ = -1;
    wrapColumns_ = 0;
    layOutRows();
    accessibleItems_.notifyReplaced();
}

void CodeColumn::setMessage(const QString &message) {
    message_ = message;
    setAccessibleDescription(code_.lines.empty() ? message : QString());
    viewport()->update();
}

void CodeColumn::setNotes(QHash<int, LineNote> notes) {
    notes_ = std::move(notes);
    viewport()->update();
}

void CodeColumn::setLinks(const Links &links) {
    if (links == links_)
        return;
    if (std::exchange(links_, links).file != links.file)
        layOutRows();
    viewport()->update();
}

Emphasis CodeColumn::emphasisOf(const LinkedLine &line) const {
    return links_.current && includes(line.locations, *links_.current)   ? Emphasis::Current
           : links_.hovered && includes(line.locations, *links_.hovered) ? Emphasis::Hovered
                                                                         : Emphasis::None;
}

void CodeColumn::layOutRows() {
    const CodeStyle style(appearance_.theme(), appearance_.codePixels());
    rowHeight_ = qRound(style.height);
    advance_ = style.advance;
    int highest = 0;
    for (const LinkedLine &line : code_.lines)
        highest = std::max(highest, line.lineIn(links_.file));
    numberColumns_ = highest == 0 ? 0 : std::max(static_cast<int>(QString::number(highest).size()), 2);
    gutter_ = barWidth + (numberColumns_ + 1) * advance_;
    const int columns =
        std::max(static_cast<int>((viewport()->width() - gutter_ - overviewWidth) / advance_), narrowestWrap);
    if (const int old = std::exchange(wrapColumns_, columns); old != columns) {
        const int top = old == 0 || rows_.empty() ? -1 : lineOfRow(verticalScrollBar()->value());
        std::vector<Row> unwrapped;
        for (const LinkedLine &linked : code_.lines)
            for (Cell cell : cellsOf(linked.line)) {
                cell.counterpart = linked.counterpart;
                cell.isAfter = true;
                unwrapped.push_back({cell});
            }
        rows_ = wrapRows(unwrapped, columns);
        firstRows_.clear();
        for (int row = 0; row < std::ssize(rows_); ++row)
            if (row == 0 || rows_[row].left.line != rows_[row - 1].left.line)
                firstRows_.push_back(row);
        firstRows_.push_back(static_cast<int>(rows_.size()));
        if (top >= 0) {
            verticalScrollBar()->setMaximum(std::max(verticalScrollBar()->maximum(), firstRows_[top]));
            verticalScrollBar()->setValue(firstRows_[top]);
        }
    }
    verticalScrollBar()->setRange(0, std::max(static_cast<int>(rows_.size()) - rowsInView(), 0));
    verticalScrollBar()->setPageStep(rowsInView());
    viewport()->update();
}

void CodeColumn::resizeEvent(QResizeEvent *) {
    layOutRows();
    if (revealed_ >= 0)
        revealLine(revealed_);
}

int CodeColumn::lineOfRow(int row) const {
    return static_cast<int>(std::ranges::upper_bound(firstRows_, row) - firstRows_.begin()) - 1;
}

int CodeColumn::rowAt(QPoint point) const {
    const int row = verticalScrollBar()->value() + point.y() / rowHeight_;
    return row >= 0 && row < std::ssize(rows_) ? row : -1;
}

int CodeColumn::columnAt(int row, int x) const {
    return qFloor((x - gutter_) / advance_) - rows_[row].left.indent;
}

QRect CodeColumn::rectOf(int line) const {
    return {0, (firstRows_[line] - verticalScrollBar()->value()) * rowHeight_, viewport()->width(),
            (firstRows_[line + 1] - firstRows_[line]) * rowHeight_};
}

void CodeColumn::revealLine(int line) {
    revealed_ = line;
    if (const QRect box = rectOf(line); box.top() < 0 || box.bottom() >= viewport()->height())
        verticalScrollBar()->setValue(
            firstRows_[line] - (code_.lines[line].line.kind == LineKind::Header ? 0 : rowsInView() / 4));
}

bool CodeColumn::reveal(const std::function<bool(const LinkedLine &)> &matches) {
    const auto first = std::ranges::find_if(code_.lines, matches);
    if (first == code_.lines.end())
        return false;
    const int top = verticalScrollBar()->value();
    for (int row = top; row < std::min(top + rowsInView(), static_cast<int>(rows_.size())); ++row)
        if (matches(code_.lines[lineOfRow(row)]))
            return true;
    revealLine(static_cast<int>(first - code_.lines.begin()));
    return true;
}

void CodeColumn::revealFunction(ValueId function) {
    const auto first = std::ranges::find(code_.lines, function, &LinkedLine::function);
    if (function == ValueId::None || first == code_.lines.end())
        return;
    revealed_ = static_cast<int>(first - code_.lines.begin());
    verticalScrollBar()->setValue(firstRows_[revealed_]);
}

bool CodeColumn::find(const QString &text, bool skips) {
    const int count = static_cast<int>(code_.lines.size());
    for (int n = 0; n < count && !text.isEmpty(); ++n)
        if (const int line = (std::max(current_ + skips, 0) + n) % count;
            QString::fromStdString(code_.lines[line].line.text).contains(text, Qt::CaseInsensitive)) {
            select(line, false);
            return true;
        }
    return text.isEmpty();
}

QString CodeColumn::selectedText() const {
    std::string text;
    for (int line = 0; line < std::ssize(code_.lines); ++line)
        if (current_ < 0 || (line >= std::min(current_, anchor_) && line <= std::max(current_, anchor_)))
            text.append(code_.lines[line].line.text).push_back('\n');
    return QString::fromStdString(text);
}

void CodeColumn::clearSelection() {
    current_ = anchor_ = -1;
    viewport()->update();
}

void CodeColumn::select(int line, bool extends, ValueId operand) {
    current_ = line;
    anchor_ = extends && anchor_ >= 0 ? anchor_ : line;
    const int row = firstRows_[line];
    verticalScrollBar()->setValue(
        std::min(row, std::max(verticalScrollBar()->value(), firstRows_[line + 1] - rowsInView())));
    revealed_ = -1;
    viewport()->update();
    accessibleItems_.notifyCurrentChanged();
    // A copy, since choosing another function can replace the lines.
    if (const LinkedLine chosen = code_.lines[line]; !extends && chosen.function != ValueId::None)
        emit lineChosen(chosen, operand == ValueId::None ? chosen.line.value : operand);
}

AccessibleItems::Item CodeColumn::accessibleLine(int index) const {
    const LinkedLine &line = code_.lines[index];
    QStringList notes;
    if (const int source = line.lineIn(links_.file); source != 0)
        notes << tr("from source line %1").arg(source);
    if (line.mark != LineChange::Same)
        notes << (line.mark == LineChange::Changed ? tr("changed")
                  : line.mark == LineChange::Added ? tr("added")
                                                   : tr("moved"));
    if (notes_.contains(index))
        notes << notes_[index].text;
    return {displayName(flattened(line.line.text)), rectOf(index), notes.join(", ")};
}

void CodeColumn::paintEvent(QPaintEvent *) {
    CodeStyle style(appearance_.theme(), appearance_.codePixels());
    style.highlighted = links_.value;
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), style.theme.background);
    if (rows_.empty()) {
        painter.setPen(style.theme.dimText);
        painter.drawText(viewport()->rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         message_);
        return;
    }
    painter.setFont(style.font);
    const int top = verticalScrollBar()->value();
    for (int row = top; row <= top + rowsInView() && row < std::ssize(rows_); ++row)
        paintRow(painter, style, row);
    if (current_ >= 0) {
        painter.setPen(hasFocus() ? style.theme.accent : style.theme.dimText);
        painter.setBrush(Qt::NoBrush);
        painter.drawRect((rectOf(current_) | rectOf(anchor_)).adjusted(0, 0, -1, -1));
    }
    paintOverview(painter);
}

void CodeColumn::paintRow(QPainter &painter, const CodeStyle &style, int row) const {
    const Theme &theme = style.theme;
    const int index = lineOfRow(row);
    const LinkedLine &line = code_.lines[index];
    const Cell &cell = rows_[row].left;
    const QRect box(0, (row - verticalScrollBar()->value()) * rowHeight_, viewport()->width(), rowHeight_);
    const int source = line.lineIn(links_.file);
    const Emphasis emphasis = emphasisOf(line);
    if (source != 0)
        painter.fillRect(box, links_.colours->of(theme, source, emphasis));
    else if (emphasis != Emphasis::None || line.line.kind == LineKind::Header)
        painter.fillRect(box, theme.panel);
    if (emphasis != Emphasis::None)
        painter.fillRect(QRect(0, box.top(), barWidth, rowHeight_),
                         emphasis == Emphasis::Current ? theme.accent : theme.dimText);

    const double baseline = box.top() + style.baseline;
    const bool isFirstRow = row == firstRows_[index];
    // The number ties the code to its source line without relying on colour.
    if (source != 0 &&
        (box.top() == 0 || (isFirstRow && code_.lines[index - 1].lineIn(links_.file) != source))) {
        painter.setPen(emphasis == Emphasis::None ? theme.dimText : theme.text);
        painter.drawText(QPointF(barWidth + 1, baseline), QStringLiteral("%1").arg(source, numberColumns_));
    }
    if (line.mark != LineChange::Same && isFirstRow) {
        painter.setPen(theme.of(line.mark));
        const bool isIndented = line.line.text.starts_with("  ");
        painter.drawText(QPointF(gutter_ + (isIndented ? 0.4 : -1) * advance_, baseline),
                         QString(signOf(line.mark)));
    }
    drawCode(painter, QPointF(gutter_ + cell.indent * advance_, box.top()), cell, MarkedTokens(cell), style,
             0, wrapColumns_ + 1);
    if (const auto note = notes_.find(index); note != notes_.end() && row + 1 == firstRows_[index + 1]) {
        const double used = gutter_ + (cell.indent + cell.end - cell.begin + 1) * advance_;
        painter.setPen(theme.dimText);
        drawNote(painter, QRectF(box).adjusted(used, 0, -overviewWidth, 0), *note, appearance_.codePixels());
    }
}

void CodeColumn::paintOverview(QPainter &painter) const {
    if (verticalScrollBar()->maximum() == 0 || (!links_.current && !links_.hovered))
        return;
    const double scale = double(viewport()->height()) / double(rows_.size());
    for (int line = 0; line < std::ssize(code_.lines); ++line)
        if (const Emphasis emphasis = emphasisOf(code_.lines[line]); emphasis != Emphasis::None)
            painter.fillRect(
                QRectF(viewport()->width() - overviewWidth, firstRows_[line] * scale, overviewWidth,
                       std::max(scale * (firstRows_[line + 1] - firstRows_[line]), 2.0)),
                emphasis == Emphasis::Current ? appearance_.theme().accent : appearance_.theme().dimText);
}

void CodeColumn::keyPressEvent(QKeyEvent *event) {
    const int count = static_cast<int>(code_.lines.size());
    if (const int down = arrowDirectionOf(*event).y(); down != 0 && count > 0) {
        select(current_ < 0 ? lineOfRow(verticalScrollBar()->value()) : moveIndex(current_, down, count),
               false);
    } else if (event->matches(QKeySequence::Copy)) {
        QGuiApplication::clipboard()->setText(selectedText());
    } else if (event->matches(QKeySequence::SelectAll) && count > 0) {
        anchor_ = 0;
        current_ = count - 1;
        viewport()->update();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && current_ >= 0) {
        emit lineActivated(LinkedLine(*currentLine()));
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void CodeColumn::mousePressEvent(QMouseEvent *event) {
    const int row = rowAt(event->pos());
    if (row < 0)
        return clearSelection();
    const int line = lineOfRow(row);
    if (event->button() == Qt::RightButton && line >= std::min(current_, anchor_) &&
        line <= std::max(current_, anchor_))
        return;
    const Cell &cell = rows_[row].left;
    const int column = columnAt(row, event->pos().x());
    const Reference *operand = referenceAt(cell, column);
    select(line, event->modifiers().testFlag(Qt::ShiftModifier),
           operand && operand->kind == Placeholder::Kind::Local
               ? ValueId{operand->id}
               : registerAt(*cell.line, offsetAt(cell, column)));
}

void CodeColumn::mouseMoveEvent(QMouseEvent *event) {
    const int row = rowAt(event->pos());
    if (row >= 0 && current_ >= 0 && event->buttons().testFlag(Qt::LeftButton))
        select(lineOfRow(row), true);
    emit lineHovered(row < 0 ? nullptr : &code_.lines[lineOfRow(row)]);
}

void CodeColumn::mouseDoubleClickEvent(QMouseEvent *) {
    if (current_ >= 0)
        emit lineActivated(LinkedLine(*currentLine()));
}

bool CodeColumn::viewportEvent(QEvent *event) {
    if (event->type() == QEvent::Leave)
        emit lineHovered(nullptr);
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const int row = rowAt(help->pos());
    const std::size_t offset =
        row < 0 ? std::string::npos : offsetAt(rows_[row].left, columnAt(row, help->x()));
    const std::string tip = offset == std::string::npos
                                ? notes_.value(row < 0 ? -1 : lineOfRow(row)).tooltip.toStdString()
                                : tooltipAt(*rows_[row].left.line, offset, appearance_.explains());
    QToolTip::showText(help->globalPos(), tip.empty() ? QString() : plainTooltip(QString::fromStdString(tip)),
                       this);
    return true;
}

} // namespace irscope
