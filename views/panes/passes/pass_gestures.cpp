#include "views/panes/passes/pass_gestures.h"

#include "views/panes/passes/pass_row.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>

namespace irscope {

PassGestures::PassGestures(QAbstractItemView &view, FindTarget targetAt)
    : QObject(&view), view_(view), targetAt_(std::move(targetAt)), marker_(new QWidget(view.viewport())) {
    marker_->setAutoFillBackground(true);
    marker_->setBackgroundRole(QPalette::Link);
    marker_->hide();
    view.installEventFilter(this);
    view.viewport()->installEventFilter(this);
    scroller_.setInterval(40);
    connect(&scroller_, &QTimer::timeout, this, [this] {
        constexpr int margin = 18;
        const int y = draggedTo_->y();
        QScrollBar &bar = *view_.verticalScrollBar();
        if (y < margin || y > view_.viewport()->height() - margin)
            bar.triggerAction(y < margin ? QScrollBar::SliderSingleStepSub : QScrollBar::SliderSingleStepAdd);
        showMarker();
    });
}

bool PassGestures::eventFilter(QObject *watched, QEvent *event) {
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseMove:
    case QEvent::MouseButtonRelease:
        return watched == view_.viewport() && handleMouse(*static_cast<QMouseEvent *>(event));
    case QEvent::KeyPress:
        return watched == &view_ && handleKey(*static_cast<QKeyEvent *>(event));
    default:
        return false;
    }
}

QModelIndex PassGestures::nameAt(QPoint point) const {
    const QModelIndex row = view_.indexAt(point);
    const int box = row.data(Qt::CheckStateRole).isValid()
                        ? view_.style()->pixelMetric(QStyle::PM_IndicatorWidth) + 7
                        : 0;
    return point.x() >= view_.visualRect(row).left() + box ? row : QModelIndex();
}

bool PassGestures::handleMouse(const QMouseEvent &event) {
    const QPoint point = event.pos();
    const QModelIndex row = nameAt(point);
    const bool onName = row.isValid() && event.button() == Qt::LeftButton;
    if (event.type() == QEvent::MouseButtonPress) {
        cancelDrag();
        if (onName)
            pressedAt_ = point;
        if (onName && row.data(PassRowDelegate::MovableRole).toBool())
            grabbed_ = PassRowDelegate::nodeAt(row);
        return false;
    }
    if (event.type() == QEvent::MouseButtonDblClick) {
        if (onName)
            emit rowDoubleClicked();
        return onName;
    }
    if (event.type() == QEvent::MouseMove) {
        if (grabbed_ != NodeId::None &&
            (draggedTo_ || (point - *pressedAt_).manhattanLength() >= QApplication::startDragDistance())) {
            draggedTo_ = point;
            view_.viewport()->setCursor(Qt::ClosedHandCursor);
            if (!scroller_.isActive())
                scroller_.start();
            showMarker();
        }
        return event.buttons() != Qt::NoButton; // The view would move its current row.
    }
    const bool wasDragged = draggedTo_.has_value();
    const bool isClick = !wasDragged && onName && pressedAt_ && nameAt(*pressedAt_) == row;
    const std::optional<DropTarget> target = wasDragged ? targetAt_(point) : std::nullopt;
    const NodeId id = grabbed_;
    cancelDrag();
    if (target)
        emit nodeDropped(id, target->insertPoint);
    else if (isClick)
        emit rowActivated(row);
    return wasDragged;
}

bool PassGestures::handleKey(const QKeyEvent &event) {
    if (event.key() == Qt::Key_Escape && draggedTo_)
        cancelDrag();
    else if (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter)
        emit rowActivated(view_.currentIndex());
    else
        return false;
    return true;
}

void PassGestures::showMarker() {
    const std::optional<DropTarget> target = targetAt_(*draggedTo_);
    if (target)
        marker_->setGeometry(target->marker.x(), target->marker.y() - 1, view_.viewport()->width(), 2);
    marker_->setVisible(target.has_value());
}

void PassGestures::cancelDrag() {
    pressedAt_.reset();
    grabbed_ = NodeId::None;
    draggedTo_.reset();
    scroller_.stop();
    marker_->hide();
    view_.viewport()->unsetCursor();
}

} // namespace irscope
