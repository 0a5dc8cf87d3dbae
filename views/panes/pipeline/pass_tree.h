/// The pipeline as a tree that can be ticked and dragged. It shows edits but leaves making them to its owner.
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

    /// Keeps the current row, the scroll position and which containers are closed.
    void present(const Pipeline &pipeline);
    /// How many steps of each node changed the selected function.
    void setCounts(const std::unordered_map<NodeId, int> &counts);
    /// Marks the node of the selected step.
    void setRunning(NodeId id);

    [[nodiscard]] QTreeWidgetItem *itemOf(NodeId id) const;
    /// None for a row that is no node.
    [[nodiscard]] static NodeId idOf(const QTreeWidgetItem *item);

signals:
    void nodeToggled(irscope::NodeId id, bool enabled);
    void nodeDropped(irscope::NodeId id, irscope::InsertPoint gap);
    /// A click on the name, or Enter.
    void nodeActivated(irscope::NodeId id);

protected:
    // It drags by its own mouse events, since a test cannot drive QDrag.
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    struct DropTarget {
        InsertPoint gap;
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
