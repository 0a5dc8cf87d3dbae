/// The pass list's All mode: the pipeline as a tree. It emits signals; its owner edits.
#pragma once

#include "views/panes/passes/pass_gestures.h"

#include <QTreeWidget>

#include <unordered_map>

namespace irscope {

class PassTree : public QTreeWidget {
    Q_OBJECT

public:
    /// What all the steps of one pass did to the selected function.
    struct Effect {
        int changes = 0;
        int growth = 0; ///< In instructions.
    };

    PassTree();

    /// Shows the pipeline. Keeps the current row, the scroll position and the collapsed containers.
    void present(const Pipeline &pipeline, bool canReorder, const std::vector<CataloguedPass> &ofProgram);
    void setEffects(const std::unordered_map<NodeId, Effect> &effects);
    /// Marks the node of the selected step.
    void setRunning(NodeId id);
    /// Shows only the passes whose names contain the text, and their containers.
    void setFilter(const QString &text);

    [[nodiscard]] PassGestures &gestures() const { return *gestures_; }
    /// Returns the node of a row, or None if the row is not a node.
    [[nodiscard]] static NodeId idOf(const QTreeWidgetItem *item);
    [[nodiscard]] NodeId currentNode() const { return idOf(currentItem()); }
    void setCurrentNode(NodeId id) { setCurrentItem(itemOf(id)); }
    /// Returns the first pass that matches the filter.
    [[nodiscard]] NodeId firstMatch() const { return firstMatch_; }

signals:
    void nodeToggled(irscope::NodeId id, bool enabled);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    [[nodiscard]] QTreeWidgetItem *itemOf(NodeId id) const;
    void addItems(QTreeWidgetItem *parent, const std::vector<PassNode> &nodes, bool running);
    /// Returns true if any child of `parent` stays visible.
    bool applyFilter(QTreeWidgetItem *parent);
    [[nodiscard]] std::optional<PassGestures::DropTarget> dropTargetAt(QPoint point) const;

    PassGestures *gestures_;
    Pipeline pipeline_;
    std::vector<CataloguedPass> ofProgram_;
    bool canReorder_ = true;
    std::unordered_map<NodeId, QTreeWidgetItem *> items_;
    NodeId running_{};
    QString filter_;
    NodeId firstMatch_{};
};

} // namespace irscope
