#include "views/tabs/text/text_pane.h"

#include "syntax/machine_text.h"
#include "views/tabs/text/code_tooltip.h"
#include "views/widgets/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace irscope {
TextPane::TextPane(Selection &selection, Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setFrameShape(QFrame::NoFrame);
    // A scroll bar that appears and disappears would change where rows wrap.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setAccessibleName(tr("Text"));
    viewport()->setCursor(Qt::IBeamCursor);
    connect(&appearance, &Appearance::changed, this, &TextPane::updateRanges);
    viewport()->setMouseTracking(true);
    connect(&selection, &Selection::focusChanged, this, [this] {
        keyboardRow_ = keyboardOperand_ = -1;
        if (!selecting_ && isVisible())
            revealSelection();
        viewport()->update();
    });
    describeLines();
}

void TextPane::describeLines() {
    accessible_.count = [this] { return int(spoken_.size()); };
    accessible_.item = [this](int index) {
        const auto [row, side] = spoken_[index];
        const TextViewport view = textViewport();
        const int slot = layout_.visibleIndexOf(row);
        const QRectF area(view.pane(side).left(), view.top(slot), view.pane(side).width(), view.style.height);
        return AccessibleItems::Item{spokenTextOf(layout_, spoken_[index]),
                                     layout_.visibleRows()[slot].hidden > 0 ? QRect() : area.toRect()};
    };
    accessible_.current = [this] {
        const auto after = std::ranges::upper_bound(spoken_, currentRow(), {}, &SpokenLine::row);
        return int(after - spoken_.begin()) - 1;
    };
    accessible_.select = [this](int index) {
        const auto [row, side] = spoken_[index];
        const RemarkRow *remark = layout_.remarkAt(row);
        const Cell cell = remark ? Cell{remark->line} : layout_.cell(row, side);
        select({&cell});
        keyboardRow_ = row;
        reveal(row);
    };
}

void TextPane::setShowsBlame(bool shown) {
    if (shown == bool(blame_))
        return;
    blame_ = shown ? std::make_unique<BlameGutter>(selection_) : nullptr;
    updateRanges();
}

TextViewport TextPane::textViewport() const {
    TextViewport view{layout_,
                      CodeStyle(appearance_.theme(), appearance_.codePixels()),
                      viewport()->size(),
                      verticalScrollBar()->value(),
                      horizontalScrollBar()->value(),
                      blame_.get()};
    view.style.highlighted = selection_.value();
    return view;
}

void TextPane::present(TextLayout layout, const QString &ifEmpty) {
    // If only the format has changed, keep the same line at the top.
    const bool sameText = std::exchange(exact_, selection_.comparison()) == selection_.comparison() &&
                          verticalScrollBar()->value() > 0;
    std::vector<std::uint64_t> top; // The keys of the lines in view, of which some may be hidden now.
    for (int slot = verticalScrollBar()->value(); sameText && slot < std::ssize(layout_.visibleRows()) &&
                                                  std::ssize(top) < verticalScrollBar()->pageStep();
         ++slot)
        if (const Row &row = layout_.rows()[layout_.visibleRows()[slot].row]; row.left.line || row.right.line)
            top.push_back((row.left.line ? row.left : row.right).line->key);
    layout_ = std::move(layout);
    ifEmpty_ = ifEmpty;
    spoken_ = spokenLinesOf(layout_);
    accessible_.notifyReplaced();
    anchor_ = cursor_ = {};
    found_.clear();
    keyboardRow_ = keyboardOperand_ = -1;
    updateRanges();
    change_ = layout_.changeFrom(-1, 1);
    for (const std::uint64_t key : top) {
        const auto there = std::ranges::find_if(layout_.rows(), [&](const Row &row) {
            return (row.left.line && row.left.line->key == key) ||
                   (row.right.line && row.right.line->key == key);
        });
        if (there != layout_.rows().end())
            return verticalScrollBar()->setValue(layout_.visibleIndexOf(int(there - layout_.rows().begin())));
    }
    const int selected = layout_.rowOf(selection_.value());
    verticalScrollBar()->setValue(0);
    // Scroll to the selected value only if it is not folded away, or if nothing changed.
    const bool follows =
        selected >= 0 && (change_ < 0 || layout_.visibleRows()[layout_.visibleIndexOf(selected)].hidden == 0);
    if (follows || change_ >= 0)
        reveal(follows ? selected : change_);
}

void TextPane::updateRanges() {
    const TextViewport view = textViewport();
    verticalScrollBar()->setRange(0, std::max(int(layout_.visibleRows().size()) - view.slotsInView(), 0));
    verticalScrollBar()->setPageStep(view.slotsInView());
    horizontalScrollBar()->setRange(0, std::max(layout_.widestRow() - view.columnsInView(), 0));
    horizontalScrollBar()->setPageStep(view.columnsInView());
    horizontalScrollBar()->setSingleStep(4);
    viewport()->update();
}

void TextPane::reveal(int row, bool evenIfInView) {
    layout_.unfold(row);
    updateRanges();
    const int slot = layout_.visibleIndexOf(row);
    const TextViewport view = textViewport();
    if (evenIfInView || slot < view.firstSlot || slot >= view.firstSlot + view.slotsInView() - 2)
        verticalScrollBar()->setValue(slot - view.slotsInView() / 4);
}

void TextPane::revealSelection() {
    const int row = selectedRow();
    if (row >= 0)
        reveal(row);
}

void TextPane::goToChange(int direction) {
    if (const int row = layout_.changeFrom(change_, direction); row >= 0) {
        change_ = row;
        reveal(row, true);
    }
}

int TextPane::mark(const QString &text) {
    found_ = layout_.find(text);
    viewport()->update();
    return int(found_.size());
}

int TextPane::goToMatch(int direction) {
    if (found_.empty())
        return 0;
    const TextLayout::Match from{anchor_};
    const auto at = direction > 0 && anchor_ != cursor_ ? std::ranges::upper_bound(found_, from)
                                                        : std::ranges::lower_bound(found_, from);
    const int index = int((at - found_.begin() + std::ssize(found_) - (direction < 0)) % std::ssize(found_));
    anchor_ = cursor_ = found_[index];
    cursor_.column += found_[index].length;
    reveal(anchor_.row);
    const TextViewport view = textViewport();
    if (anchor_.column < view.firstColumn || cursor_.column > view.firstColumn + view.columnsInView())
        horizontalScrollBar()->setValue(anchor_.column - view.columnsInView() / 2);
    return index + 1;
}

void TextPane::copy() const {
    if (anchor_ != cursor_)
        QGuiApplication::clipboard()->setText(
            layout_.textBetween(std::min(anchor_, cursor_), std::max(anchor_, cursor_)));
}

void TextPane::selectAllOnSide(int side) {
    if (layout_.rows().empty())
        return;
    anchor_ = {0, side, 0};
    cursor_ = {int(layout_.rows().size()) - 1, side, layout_.widestRow()};
    viewport()->update();
}

void TextPane::paintEvent(QPaintEvent *) {
    QPainter painter(viewport());
    if (layout_.rows().empty()) {
        painter.setPen(appearance_.theme().dimText);
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, ifEmpty_);
        return;
    }
    TextHighlights marks{
        .block = selection_.block(), .found = found_, .highlighted = selection_.highlighted()};
    if (anchor_ != cursor_)
        marks.selectedText = {std::min(anchor_, cursor_), std::max(anchor_, cursor_)};
    paintTextLayout(painter, textViewport(), marks);
}

void TextPane::resizeEvent(QResizeEvent *) {
    updateRanges();
    emit viewportResized();
}

void TextPane::wheelEvent(QWheelEvent *event) {
    if (!(event->modifiers() & Qt::ControlModifier))
        QAbstractScrollArea::wheelEvent(event);
    else if (event->angleDelta().y() != 0)
        appearance_.setCodePixels(appearance_.codePixels() + (event->angleDelta().y() > 0 ? 1 : -1));
}

void TextPane::keyPressEvent(QKeyEvent *event) {
    const QPoint way = arrowDirectionOf(*event);
    if (event == QKeySequence::Copy)
        copy();
    else if (event == QKeySequence::SelectAll)
        selectAllOnSide(anchor_ == TextLayout::TextPosition() ? layout_.sides() - 1 : anchor_.side);
    else if (event->key() == Qt::Key_Escape &&
             (selection_.block() != ValueId::None || selection_.value() != ValueId::None))
        selection_.focus(ValueId::None, ValueId::None);
    else if (way.y() != 0)
        moveByRow(way.y());
    else if (way.x() != 0)
        moveByOperand(way.x());
    else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && keyboardOperand_ >= 0)
        follow(cellOf(keyboardRow_).line->references[keyboardOperand_]);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

int TextPane::selectedRow() const {
    return layout_.rowOf(selection_.value() == ValueId::None ? selection_.block() : selection_.value());
}

int TextPane::currentRow() const {
    return keyboardRow_ >= 0 ? keyboardRow_ : selectedRow();
}

const Cell &TextPane::cellOf(int row) const {
    const Row &both = layout_.rows()[row];
    return both.right.line ? both.right : both.left;
}

void TextPane::moveByRow(int direction) {
    if (layout_.rows().empty())
        return;
    const int current = currentRow();
    const int first = std::max(change_, 0);
    for (int row = current < 0 ? first : current + direction; row >= 0 && row < std::ssize(layout_.rows());
         row += current < 0 ? 1 : direction) {
        const Cell &cell = cellOf(row);
        if (!cell.line || cell.begin > 0 ||
            (cell.line->value == ValueId::None && cell.line->block == ValueId::None))
            continue;
        select({&cell});
        keyboardRow_ = row;
        keyboardOperand_ = -1;
        reveal(row);
        setAccessibleDescription(signOf(cell.mark) + displayName(flattened(cell.line->text)));
        accessible_.notifyCurrentChanged();
        return;
    }
}

void TextPane::moveByOperand(int direction) {
    const int row = currentRow();
    if (row < 0 || !cellOf(row).line)
        return;
    const Cell &cell = cellOf(row);
    const std::vector<Reference> &references = cell.line->references;
    for (int i = moveIndex(keyboardOperand_, direction, int(references.size()));
         i >= 0 && i < std::ssize(references); i += direction) {
        // Skip the line's own result, which is already selected before the first operand.
        if (references[i].kind == Placeholder::Kind::Annotation ||
            (keyboardOperand_ < 0 && references[i].refersTo(selection_.value())))
            continue;
        select({&cell, &references[i]});
        keyboardRow_ = row;
        keyboardOperand_ = i;
        setAccessibleDescription(
            displayName(std::string_view(cell.line->text).substr(references[i].begin, references[i].length)));
        return;
    }
}

TextLayout::TextPosition TextPane::positionAt(QPointF point, int side) const {
    const TextViewport view = textViewport();
    const int slot = std::clamp(view.slotAt(point.y()), 0, int(layout_.visibleRows().size()) - 1);
    const int row = layout_.visibleRows()[slot].row;
    return {row, side,
            std::max(int(std::lround(view.columnAt(point.x(), side))) - layout_.cell(row, side).indent, 0)};
}

int TextPane::rowAt(QPointF point) const {
    const int slot = textViewport().slotAt(point.y());
    return slot < 0 || slot >= std::ssize(layout_.visibleRows()) || layout_.visibleRows()[slot].hidden > 0
               ? -1
               : layout_.visibleRows()[slot].row;
}

const RemarkRow *TextPane::remarkAt(QPointF point) const {
    const int row = rowAt(point);
    return row < 0 ? nullptr : layout_.remarkAt(row);
}

TextPane::Hit TextPane::hitAt(QPointF point) const {
    const TextViewport view = textViewport();
    const int row = rowAt(point);
    const int side = view.sideAt(point.x());
    if (row < 0 || !layout_.cell(row, side).line)
        return {};
    const Cell &cell = layout_.cell(row, side);
    if (view.blameColumn().contains(point))
        return {&cell, nullptr, -1};
    const int column = int(std::floor(view.columnAt(point.x(), side))) - cell.indent;
    return {&cell, referenceAt(cell, column), column};
}

std::optional<BlameGutter::Entry> TextPane::blameAt(QPointF point) const {
    const Cell *cell = blame_ && textViewport().blameColumn().contains(point) ? hitAt(point).cell : nullptr;
    return cell ? blame_->entryOf(*cell) : std::nullopt;
}

void TextPane::mousePressEvent(QMouseEvent *event) {
    if (event->button() != Qt::LeftButton || layout_.rows().empty())
        return;
    const TextViewport view = textViewport();
    if (event->position().x() > view.size.width() - TextViewport::overviewWidth) {
        verticalScrollBar()->setValue(
            int(event->position().y() / view.size.height() * double(layout_.visibleRows().size())) -
            view.slotsInView() / 2);
        return;
    }
    const bool extends = event->modifiers() & Qt::ShiftModifier;
    cursor_ = positionAt(event->position(), extends ? anchor_.side : view.sideAt(event->position().x()));
    if (!extends)
        anchor_ = cursor_;
    isDragging_ = true;
    viewport()->update();
}

void TextPane::mouseMoveEvent(QMouseEvent *event) {
    if (!isDragging_ || layout_.rows().empty())
        return viewport()->setCursor(blameAt(event->position()) ? Qt::PointingHandCursor : Qt::IBeamCursor);
    const double y = event->position().y();
    verticalScrollBar()->setValue(verticalScrollBar()->value() + (y > viewport()->height()) - (y < 0));
    cursor_ = positionAt(event->position(), anchor_.side);
    viewport()->update();
}

void TextPane::mouseReleaseEvent(QMouseEvent *event) {
    if (std::exchange(isDragging_, false) && anchor_ == cursor_ && !layout_.rows().empty())
        click(event->position());
}

void TextPane::click(QPointF point) {
    const TextViewport view = textViewport();
    const int slot = view.slotAt(point.y());
    if (slot < std::ssize(layout_.visibleRows()) && layout_.visibleRows()[slot].hidden > 0) {
        layout_.unfold(anchor_.row);
        updateRanges();
        return;
    }
    if (const RemarkRow *remark = remarkAt(point)) {
        const Cell cell{remark->line};
        return select({&cell});
    }
    if (const std::optional<BlameGutter::Entry> entry = blameAt(point)) {
        selection_.goTo(entry->step); // This replaces the layout.
        selection_.focus(ValueId::None, entry->value);
        return revealSelection();
    }
    select(hitAt(point));
    accessible_.notifyCurrentChanged();
    // A click on the sign of a moved line scrolls to its other end.
    for (const auto &[from, to] : layout_.moves())
        if (view.columnAt(point.x(), anchor_.side) < 0 && (from == anchor_.row || to == anchor_.row))
            return reveal(from == anchor_.row ? to : from);
}

void TextPane::select(const Hit &hit) {
    const QScopedValueRollback guard(selecting_, true);
    const bool isValue = hit.reference && hit.reference->kind != Placeholder::Kind::Annotation;
    if (!hit.cell)
        return selection_.focus(ValueId::None, ValueId::None);
    const Line &line = *hit.cell->line;
    const ValueId operand =
        isValue ? ValueId{hit.reference->id} : registerAt(line, offsetAt(*hit.cell, hit.column));
    selection_.focus(line.block, operand == ValueId::None ? line.value : operand);
}

void TextPane::mouseDoubleClickEvent(QMouseEvent *event) {
    if (const Reference *reference = hitAt(event->position()).reference;
        reference && reference->kind != Placeholder::Kind::Annotation)
        follow(*reference);
}

void TextPane::follow(const Reference &reference) {
    const ValueId id{reference.id};
    keyboardRow_ = keyboardOperand_ = -1;
    if (id != selection_.function() && selection_.trace().isFunctionAround(id, selection_.step()))
        return selection_.setFunction(id);
    if (reference.kind == Placeholder::Kind::Global && id != selection_.function())
        selection_.setFunction(ValueId::None);
    selection_.focus(selection_.block(), id);
    revealSelection();
}

void TextPane::contextMenuEvent(QContextMenuEvent *event) {
    if (!layout_.comparison())
        return;
    auto *menu = deletedOnClose(new QMenu(this));
    // Actions that features add to this menu act on the selected value, so select it first.
    if (const Hit hit = hitAt(event->pos()); hit.cell && event->reason() == QContextMenuEvent::Mouse)
        select(hit);
    menu->addActions(actions());
    menu->addSeparator();
    menu->addAction(tr("Copy"), QKeySequence::Copy, this, &TextPane::copy)->setEnabled(anchor_ != cursor_);
    for (const bool after : {false, true})
        menu->addAction(after ? tr("Copy exact text after") : tr("Copy exact text before"), this,
                        [comparison = exact_, after] {
                            QGuiApplication::clipboard()->setText(QString::fromStdString(
                                textOf(after ? comparison->after : comparison->before)));
                        });
    menu->popup(event->globalPos());
}

QString TextPane::tipAt(QPointF point) const {
    if (const RemarkRow *remark = remarkAt(point))
        return remark->whole;
    if (const std::optional<BlameGutter::Entry> entry = blameAt(point))
        return blame_->tipOf(*entry);
    const Hit hit = hitAt(point);
    return hit.cell ? codeTooltip(*hit.cell, hit.column, *layout_.comparison(), selection_, appearance_)
                    : QString();
}

bool TextPane::viewportEvent(QEvent *event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QString tip = tipAt(help->pos());
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? QString() : plainTooltip(tip), this);
    return true;
}

} // namespace irscope
