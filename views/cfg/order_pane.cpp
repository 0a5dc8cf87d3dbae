#include "views/cfg/order_pane.h"

#include "views/common/widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace irscope {
namespace {

using Entry = OrderPicture::Column::Entry;

} // namespace

OrderPane::OrderPane(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    setFrameShape(QFrame::NoFrame);
    setMinimumWidth(280);
    setAccessibleName(tr("Block order"));
    verticalScrollBar()->setSingleStep(OrderPicture::rowHeight);
    connect(&appearance, &Appearance::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&selection, &Selection::focusChanged, this, [this] {
        const std::vector<Entry> &entries = picture_.after().entries;
        if (const auto found = std::ranges::find(entries, selection_.block(), &Entry::id);
            found != entries.end() && !underMouse())
            revealRow(int(found - entries.begin()));
        viewport()->update();
    });
}

int OrderPane::roomForRows() const {
    return viewport()->height() - int(OrderPicture::headingHeight);
}

void OrderPane::present(const Comparison &comparison) {
    picture_ = OrderPicture(comparison);
    resizeEvent(nullptr);
    const std::vector<Entry> &entries = picture_.after().entries;
    auto news = std::ranges::find(entries, selection_.block(), &Entry::id);
    if (news == entries.end())
        news = std::ranges::find_if(entries,
                                    [](const Entry &entry) { return entry.moved || entry.partner < 0; });
    if (news != entries.end())
        revealRow(int(news - entries.begin()));
    viewport()->update();
}

void OrderPane::revealRow(int row) {
    const int top = int(row * OrderPicture::rowHeight);
    if (top < verticalScrollBar()->value() ||
        top + OrderPicture::rowHeight > verticalScrollBar()->value() + roomForRows())
        verticalScrollBar()->setValue(top - roomForRows() / 3);
}

void OrderPane::resizeEvent(QResizeEvent *) {
    verticalScrollBar()->setRange(0, std::max(int(picture_.height()) - roomForRows(), 0));
    verticalScrollBar()->setPageStep(roomForRows());
}

void OrderPane::paintEvent(QPaintEvent *) {
    QPainter painter(viewport());
    const int scrolled = verticalScrollBar()->value();
    painter.save();
    painter.translate(0, OrderPicture::headingHeight - scrolled);
    picture_.paintRows(painter, QRectF(0, scrolled, viewport()->width(), roomForRows()), appearance_.theme(),
                       selection_.block());
    painter.restore();
    picture_.paintHeading(painter, viewport()->width(), appearance_.theme());
}

const Entry *OrderPane::entryAt(QPoint point) const {
    if (point.y() < OrderPicture::headingHeight)
        return nullptr;
    return picture_.entryAt(point + QPointF(0, verticalScrollBar()->value() - OrderPicture::headingHeight),
                            viewport()->width());
}

void OrderPane::mousePressEvent(QMouseEvent *event) {
    const Entry *entry = entryAt(event->pos());
    selection_.focus(entry ? entry->id : ValueId::None, ValueId::None);
}

bool OrderPane::viewportEvent(QEvent *event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const Entry *entry = entryAt(help->pos());
    const OrderPicture::Column &column =
        2 * help->x() < viewport()->width() ? picture_.before() : picture_.after();
    QToolTip::showText(help->globalPos(), entry ? plainTooltip(column.describe(*entry)) : QString(), this);
    return true;
}

} // namespace irscope
