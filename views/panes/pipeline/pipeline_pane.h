/// The Pipeline pane: shows the pass pipeline as text and as a tree, and has the actions that edit it.
#pragma once

#include "client/query_worker.h"
#include "workspace/selection.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace irscope {

class PassTree;

class PipelinePane : public QWidget {
    Q_OBJECT

public:
    PipelinePane(Document &document, Selection &selection);

    [[nodiscard]] const QList<QAction *> &editActions() const { return actions_; }

signals:
    void statusMessageRequested(const QString &message);
    void warningRequested(const QString &message);

private:
    void makeActions();
    void showSettings();
    void showSelection();
    void updateActions();
    [[nodiscard]] const PassNode *currentNode() const;
    /// Applies `change` as an undoable edit. In `description`, %1 is replaced by the node's name.
    void edit(const QString &description, NodeId id, const std::function<void(Pipeline &)> &change);
    void withCatalogue(std::function<void()> then);
    void askForPass();
    void add(const CataloguedPass &pass);
    void addFromPlugin(const std::string &name);
    void askForParameters();
    void copyCommand();
    void goToStepOf(NodeId id);

    Document &document_;
    Selection &selection_;
    QueryWorker worker_;
    std::vector<CataloguedPass> catalogue_;
    QLineEdit *text_;
    PassTree *tree_;
    QLabel *whyReadOnly_; ///< Says why the pipeline is read-only; replaces the text and the tree.
    QList<QAction *> actions_;
    QList<QAction *> nodeActions_;
};

} // namespace irscope
