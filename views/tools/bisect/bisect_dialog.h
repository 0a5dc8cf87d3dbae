/// The bisect dialog: asks for a test command, lists each attempt, and selects the first bad step.
#pragma once

#include "debugging/bisect/bisection.h"
#include "views/tools/bisect/task_dialog.h"

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTreeWidget;

namespace irscope {

class BisectDialog : public TaskDialog {
public:
    /// `saveReport` opens the bug report dialog for the selected step.
    BisectDialog(Workbench &workbench, const std::function<void()> &saveReport);

    void present();

private:
    [[nodiscard]] bool isBusy() const override { return task_.isRunning(); }
    void abandon() override { task_ = {}; }

    void makeForm();
    void offerFormats();
    void start();
    Task<Result<CandidateSteps>> search(BisectOptions options);
    void addAttempt(const BisectAttempt &attempt);
    void showResult(const Result<CandidateSteps> &candidates);
    void clearAttempts();
    void clearResults();

    QLineEdit *command_;
    QComboBox *format_;
    QSpinBox *seconds_;
    QLabel *folder_;
    QTreeWidget *attempts_;
    QPlainTextEdit *output_;
    QPushButton *goTo_;
    QPushButton *report_;
    std::shared_ptr<const Trace> trace_; ///< The trace that the attempts' steps belong to.
    StepIndex firstBadStep_{};
    Task<Result<CandidateSteps>> task_;
};

} // namespace irscope
