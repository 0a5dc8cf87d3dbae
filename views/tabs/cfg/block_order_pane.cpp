#include "views/tabs/cfg/block_order_pane.h"

#include "views/widgets/widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace irscope {
namespace {

using Entry = BlockOrderPicture::Column::Entry;

constexpr int narrowest = 280;

} // namespace

BlockOrderPane::BlockOrderPane(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setFrameShape(QFrame::NoFrame);
    setMinimumWidth(narrowest);
    setAccessibleName(tr("Block order"));
    verticalScrollBar()->setSingleStep(BlockOrderPicture::rowHeight);
    connect(&appearance, &Appearance::changed, this, [this] {
        setMinimumWidth(int(narrowest * appearance_.magnification()));
        resizeEvent(nullptr);
        viewport()->update();
    });
    connect(&selection, &Selection::focusChanged, this, [this] {
        if (const int row = selectedRow(); row >= 0 && !underMouse())
            revealRow(row);
        viewport()->update();
        accessibleItems_.notifyCurrentChanged();
    });
    accessibleItems_.count = [this] { return int(picture_.after().entries.size()); };
    accessibleItems_.item = [this](int row) {
        const Entry &entry = picture_.after().entries[row];
        const double scale = appearance_.magnification();
        const double top = BlockOrderPicture::headingHeight + row * BlockOrderPicture::rowHeight -
                           verticalScrollBar()->value();
        const QRectF box(0, top * scale, viewport()->width(), BlockOrderPicture::rowHeight * scale);
        return AccessibleItems::Item{entry.moved ? tr("%1, moved").arg(entry.name) : entry.name, box.toRect(),
                                     picture_.after().describe(entry)};
    };
    accessibleItems_.current = [this] { return selectedRow(); };
    accessibleItems_.select = [this](int row) {
        selection_.focus(picture_.after().entries[row].id, ValueId::None);
    };
}

int BlockOrderPane::selectedRow() const {
    const std::vector<Entry> &entries = picture_.after().entries;
    const auto found = std::ranges::find(entries, selection_.block(), &Entry::id);
    return found == entries.end() ? -1 : int(found - entries.begin());
}

QSizeF BlockOrderPane::viewSize() const {
    return QSizeF(viewport()->size()) / appearance_.magnification();
}

int BlockOrderPane::rowsHeight() const {
    return int(viewSize().height() - BlockOrderPicture::headingHeight);
}

void BlockOrderPane::present(const Comparison &comparison) {
    picture_ = BlockOrderPicture(comparison);
    accessibleItems_.notifyReplaced();
    resizeEvent(nullptr);
    const std::vector<Entry> &entries = picture_.after().entries;
    auto target = std::ranges::find(entries, selection_.block(), &Entry::id);
    if (target == entries.end())
        target = std::ranges::find_if(entries,
                                      [](const Entry &entry) { return entry.moved || entry.partner < 0; });
    if (target != entries.end())
        revealRow(int(target - entries.begin()));
    viewport()->update();
}

void BlockOrderPane::revealRow(int row) {
    const int top = int(row * BlockOrderPicture::rowHeight);
    if (top < verticalScrollBar()->value() ||
        top + BlockOrderPicture::rowHeight > verticalScrollBar()->value() + rowsHeight())
        verticalScrollBar()->setValue(top - rowsHeight() / 3);
}

void BlockOrderPane::resizeEvent(QResizeEvent *) {
    verticalScrollBar()->setRange(0, std::max(int(picture_.height()) - rowsHeight(), 0));
    verticalScrollBar()->setPageStep(rowsHeight());
}

void BlockOrderPane::paintEvent(QPaintEvent *) {
    QPainter painter(viewport());
    const int scrolled = verticalScrollBar()->value();
    painter.scale(appearance_.magnification(), appearance_.magnification());
    QFont heading = font();
    heading.setPixelSize(12); // The heading's rows have a fixed height.
    painter.setFont(heading);
    painter.save();
    painter.translate(0, BlockOrderPicture::headingHeight - scrolled);
    picture_.paintRows(painter, QRectF(0, scrolled, viewSize().width(), rowsHeight()), appearance_.theme(),
                       selection_.block());
    painter.restore();
    picture_.paintHeading(painter, viewSize().width(), appearance_.theme());
}

const Entry *BlockOrderPane::entryAt(QPoint point) const {
    point /= appearance_.magnification();
    if (point.y() < BlockOrderPicture::headingHeight)
        return nullptr;
    return picture_.entryAt(point +
                                QPointF(0, verticalScrollBar()->value() - BlockOrderPicture::headingHeight),
                            viewSize().width());
}

void BlockOrderPane::keyPressEvent(QKeyEvent *event) {
    const std::vector<Entry> &entries = picture_.after().entries;
    const int direction = arrowDirectionOf(*event).y();
    if (direction == 0 || entries.empty())
        return QAbstractScrollArea::keyPressEvent(event);
    const int row = moveIndex(selectedRow(), direction, int(entries.size()));
    selection_.focus(entries[row].id, ValueId::None);
    revealRow(row);
    setAccessibleDescription(picture_.after().describe(entries[row]));
}

void BlockOrderPane::mousePressEvent(QMouseEvent *event) {
    const Entry *entry = entryAt(event->pos());
    selection_.focus(entry ? entry->id : ValueId::None, ValueId::None);
}

bool BlockOrderPane::viewportEvent(QEvent *event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const Entry *entry = entryAt(help->pos());
    const BlockOrderPicture::Column &column =
        2 * help->x() < viewport()->width() ? picture_.before() : picture_.after();
    QToolTip::showText(help->globalPos(), entry ? plainTooltip(column.describe(*entry)) : QString(), this);
    return true;
}

} // namespace irscope
