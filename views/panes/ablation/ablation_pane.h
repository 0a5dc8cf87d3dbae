/// The pane that says which passes matter, and which later steps depend on one step.
#pragma once

#include "debugging/ablation/ablation.h"
#include "debugging/ablation/step_effects.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace irscope {

class Workbench;

class AblationPane : public QWidget {
public:
    explicit AblationPane(Workbench &workbench);

    /// Leaves out each pass in turn. It waits for the run to end, as does `findEffectsOfStep`.
    void rankPasses();
    /// Runs again without the selected step.
    void findEffectsOfStep();
    [[nodiscard]] bool isBusy() const;

    [[nodiscard]] QSize sizeHint() const override { return {600, 240}; }

private:
    /// Returns true if the run has succeeded. If it is still going, calls `again` when it ends; else shows
    /// why there is nothing to measure.
    bool isReady(void (AblationPane::*again)());
    void cancel();
    void showProgress(const QString &text, int done = 0, int total = 0);
    void showRanking();
    void showEffects(StepIndex step, const Result<StepEffects> &effects);
    void choose(const QTreeWidgetItem *row);
    void runStarted();

    Workbench &workbench_;
    QComboBox *metric_;
    QCheckBox *oneFunction_;
    QPushButton *start_;
    QProgressBar *progress_;
    QLabel *status_;
    QTreeWidget *table_;
    void (AblationPane::*waiting_)() = nullptr;
    std::optional<Ablation> ablation_;
    /// The pipeline that is ranked. It is kept while the runs only differ by the pass that was clicked.
    std::optional<Pipeline> ranked_;
    QString measured_; ///< What the ranking measures, such as "bytes of main".
    bool isChoosing_ = false;
    Task<Result<StepEffects>> effects_;
};

} // namespace irscope
