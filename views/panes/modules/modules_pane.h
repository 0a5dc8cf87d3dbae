/// The Modules pane: chooses among the modules of a project or a command, by name or by a function.
#pragma once

#include "client/task.h"
#include "views/panes/modules/module_model.h"
#include "workspace/pending_move.h"

#include <QSortFilterProxyModel>
#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;
class QTreeView;

namespace irscope {

class Workbench;

class ModulesPane : public QWidget {
public:
    explicit ModulesPane(Workbench &workbench);

    /// Shows the open project and the open command's modules. Returns false if there is nothing to choose.
    bool refresh();
    [[nodiscard]] bool isBusy() const { return search_.isRunning(); }

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// Keeps the rows that have the filter's text and, after a search, define the function.
    struct Filter : QSortFilterProxyModel {
        [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex &parent) const override;
        void setFound(std::vector<ModulePlace> places);

        std::vector<ModulePlace> found; ///< Empty unless a search has succeeded.
    };

    void open(ModulePlace place);
    void selectFunction();
    void startSearch();
    void stopSearch();
    void showFound(const Result<std::vector<ModulePlace>> &found);
    /// Shows a line below the fields, or else the number of modules.
    void showStatus(const QString &text = {});

    Workbench &workbench_;
    ModuleModel model_;
    Filter filter_;
    QLineEdit *filterField_;
    QLineEdit *functionField_;
    QPushButton *stop_;
    QLabel *status_;
    QTreeView *tree_;
    std::string function_; ///< The function that was last searched for.
    PendingMove toFunction_;
    Task<Result<std::vector<ModulePlace>>> search_;
};

} // namespace irscope
