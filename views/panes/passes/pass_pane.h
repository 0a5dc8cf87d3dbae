/// The Passes pane: one list with two modes. Changes has the steps of the selected function, and All has the
/// whole pipeline. Passes can be unticked and moved in both.
#pragma once

#include "views/panes/passes/listed_steps.h"
#include "views/widgets/appearance.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QStackedWidget;
class QTabBar;
class QToolBar;

namespace irscope {

class ChangeList;
class PassTree;
class PipelineEditor;

class PassPane : public QWidget {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { Changes, All };

    /// `chooser` goes above the list. `stepActions` act on the selected step, and join the context menu.
    PassPane(Document &document, Selection &selection, ListedSteps &steps, const Appearance &appearance,
             QWidget *chooser, const QList<QAction *> &stepActions);

    [[nodiscard]] PipelineEditor &editor() const { return *editor_; }
    /// Returns the bar below the list. The preset box goes at its start.
    [[nodiscard]] QToolBar &bar() const { return *bar_; }
    void addActionsTo(QMenu &menu) const;
    void setMode(Mode mode);
    /// Puts the cursor in the filter.
    void startFiltering();

signals:
    /// Emitted when the user asks for the comparison with the baseline.
    void comparisonRequested();

private:
    void layOut(QWidget *chooser);
    void connectLists(const QList<QAction *> &stepActions);
    [[nodiscard]] Mode mode() const;
    [[nodiscard]] NodeId currentNode() const;
    void showMode();
    void showSettings();
    void showEffects();
    void showSelection();
    void moveCurrent(int direction);
    void goToFirstMatch();
    void goToStepOf(NodeId id);

    Document &document_;
    Selection &selection_;
    ListedSteps &steps_;
    QTabBar *modes_;
    QLineEdit *filter_;
    QStackedWidget *lists_;
    ChangeList *changes_;
    PassTree *tree_;
    QLineEdit *text_;
    QLabel *whyReadOnly_; ///< Says why the pipeline cannot be edited, for an input such as a log.
    QToolBar *bar_;
    PipelineEditor *editor_;
    /// The step and function that the current rows last moved to. The step is empty for the whole run.
    std::pair<std::optional<StepIndex>, ValueId> followed_;
};

} // namespace irscope
