/// A tree widget to enable, disable and drag the pipeline's passes. It emits signals; its owner edits.
#pragma once

#include "pipeline/edit.h"

#include <QTimer>
#include <QTreeWidget>

#include <unordered_map>

namespace irscope {

class PassTree : public QTreeWidget {
    Q_OBJECT

public:
    PassTree();

    /// Shows the pipeline. Keeps the current row, the scroll position and the collapsed containers.
    void present(const Pipeline &pipeline);
    /// Shows, for each node, how many of its steps changed the selected function.
    void setCounts(const std::unordered_map<NodeId, int> &counts);
    /// Marks the node of the selected step.
    void setRunning(NodeId id);

    [[nodiscard]] QTreeWidgetItem *itemOf(NodeId id) const;
    /// Returns the node of a row, or None if the row is not a node.
    [[nodiscard]] static NodeId idOf(const QTreeWidgetItem *item);

signals:
    void nodeToggled(irscope::NodeId id, bool enabled);
    void nodeDropped(irscope::NodeId id, irscope::InsertPoint insertPoint);
    /// Emitted on a click on the name, or on Enter.
    void nodeActivated(irscope::NodeId id);

protected:
    // Dragging is implemented with mouse events, since a test cannot drive QDrag.
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    struct DropTarget {
        InsertPoint insertPoint;
        QPoint marker;
    };

    void addItems(QTreeWidgetItem *parent, const std::vector<PassNode> &nodes, bool running);
    [[nodiscard]] DropTarget dropTargetAt(QPoint point) const;
    void endDrag();

    QIcon padlock_;
    Pipeline pipeline_;
    std::unordered_map<NodeId, QTreeWidgetItem *> items_;
    NodeId running_{};
    NodeId grabbed_{};
    QPoint grabbedAt_;
    std::optional<QPoint> draggedTo_;
    QTimer scroller_;
};

} // namespace irscope
