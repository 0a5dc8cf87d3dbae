/// The commands that edit the pipeline: tick, move, add, delete, parameters, and Copy as opt command.
#pragma once

#include "client/query_worker.h"
#include "document/document.h"
#include "pipeline/edit.h"

class QAction;
class QWidget;

namespace irscope {

class PipelineEditor : public QObject {
    Q_OBJECT

public:
    /// `currentNode` returns the pass that the actions act on. Dialogs get `parent` as their parent.
    PipelineEditor(Document &document, QWidget &parent, std::function<NodeId()> currentNode);

    void setEnabled(NodeId id, bool enabled);
    void move(NodeId id, InsertPoint insertPoint);
    /// Moves a node past its neighbour in the tree, above (-1) or below (+1).
    void moveByOne(NodeId id, int direction);
    /// Call this when the current node has changed.
    void updateActions();
    /// Returns the actions on the current pass, in the order of a menu.
    [[nodiscard]] QList<QAction *> nodeActions() const {
        return {toggle, moveUp, moveDown, parameters, remove};
    }

    QAction *toggle;
    QAction *moveUp; ///< The owner connects this and `moveDown`, since it knows the neighbours.
    QAction *moveDown;
    QAction *parameters;
    QAction *remove;
    QAction *add;
    QAction *copy;

signals:
    /// A node was added, or has been edited and is still in the pipeline.
    void nodeEdited(irscope::NodeId id);
    void statusMessageRequested(const QString &message);
    void warningRequested(const QString &message);

private:
    [[nodiscard]] const PassNode *currentNode() const;
    /// Applies `change` as an undoable edit. In `description`, %1 is replaced by the node's name.
    void edit(const QString &description, NodeId id, const std::function<void(Pipeline &)> &change);
    void withCatalogue(std::function<void()> then);
    void askForPass();
    void insert(const CataloguedPass &pass);
    void addFromPlugin(const std::string &name);
    void askForParameters();
    void copyCommand();

    Document &document_;
    QWidget &parent_;
    std::function<NodeId()> currentNode_;
    QueryWorker worker_;
    std::vector<CataloguedPass> catalogue_;
};

} // namespace irscope
