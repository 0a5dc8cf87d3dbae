/// The Pipeline pane: the typed text, the tree, and the edits that can be made to it.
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

    /// For the menu bar.
    [[nodiscard]] const QList<QAction *> &editActions() const { return actions_; }

signals:
    void statusMessageRequested(const QString &message);
    void warningRequested(const QString &message);

private:
    void makeActions();
    void showSettings();
    void showPlace();
    void updateActions();
    [[nodiscard]] const PassNode *currentNode() const;
    /// `description` has %1 for the node's name.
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
    QLabel *whyOff_; ///< Stands in for the text and the tree while there is no pipeline to edit.
    QList<QAction *> actions_;
    QList<QAction *> nodeActions_;
};

} // namespace irscope
