/// The mouse and key gestures that both modes of the pass list share: click, double-click, drag and Enter.
#pragma once

#include "pipeline/edit.h"

#include <QPoint>
#include <QTimer>

class QAbstractItemView;
class QKeyEvent;
class QModelIndex;
class QMouseEvent;
class QWidget;

namespace irscope {

/// Dragging is implemented with mouse events, since a test cannot drive QDrag.
class PassGestures : public QObject {
    Q_OBJECT

public:
    struct DropTarget {
        InsertPoint insertPoint;
        QPoint marker; ///< The left end of the line that shows it, in the viewport.
    };
    using FindTarget = std::function<std::optional<DropTarget>(QPoint)>;

    /// The view's rows must have the roles of PassRowDelegate.
    PassGestures(QAbstractItemView &view, FindTarget targetAt);

    void cancelDrag();
    bool eventFilter(QObject *watched, QEvent *event) override;

signals:
    /// Emitted on a click on the name, or on Enter.
    void rowActivated(const QModelIndex &row);
    void rowDoubleClicked();
    void nodeDropped(irscope::NodeId id, irscope::InsertPoint insertPoint);

private:
    /// Returns the row whose name is at the point; none for a check box or a branch arrow.
    [[nodiscard]] QModelIndex nameAt(QPoint point) const;
    bool handleMouse(const QMouseEvent &event);
    bool handleKey(const QKeyEvent &event);
    void showMarker();

    QAbstractItemView &view_;
    FindTarget targetAt_;
    QWidget *marker_;
    std::optional<QPoint> pressedAt_;
    NodeId grabbed_{}; ///< The pressed row's node, if it can be moved.
    std::optional<QPoint> draggedTo_;
    QTimer scroller_;
};

} // namespace irscope
