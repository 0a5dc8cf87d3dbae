/// Asks for a test command, shows each try, and goes to the step that is to blame.
#pragma once

#include "views/tools/bisect/task_dialog.h"

#ifndef Q_MOC_RUN
#include "debugging/bisect/bisection.h"
#endif

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTreeWidget;

namespace irscope {

class BisectDialog : public TaskDialog {
    Q_OBJECT

public:
    explicit BisectDialog(Workbench &workbench);

    void present();

private:
    [[nodiscard]] bool isBusy() const override { return task_.isRunning(); }
    void abandon() override { task_ = {}; }

    void makeForm();
    void offerFormats();
    void start();
    Task<Result<CandidateSteps>> search(BisectOptions order);
    void addTry(const BisectAttempt &attempt);
    void conclude(const Result<CandidateSteps> &suspects);
    void forget();

    QLineEdit *command_;
    QComboBox *format_;
    QSpinBox *seconds_;
    QLabel *folder_;
    QTreeWidget *tries_;
    QPlainTextEdit *output_;
    QPushButton *goTo_;
    QPushButton *report_;
    std::shared_ptr<const Trace> trace_; ///< The one that the tries are steps of.
    StepIndex firstBadStep_{};
    Task<Result<CandidateSteps>> task_;
};

} // namespace irscope
