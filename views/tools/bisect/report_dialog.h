/// The dialog that saves and shows a bug report for a step, and can reduce its module with llvm-reduce.
#pragma once

#include "client/background.h"
#include "debugging/report/bug_report.h"
#include "views/tools/bisect/task_dialog.h"

class QLineEdit;
class QSpinBox;

namespace irscope {

class ReportDialog : public TaskDialog {
public:
    explicit ReportDialog(Workbench &workbench);

    /// Opens the dialog for the selected step or, if the whole run is selected, for the step that failed.
    /// `test` shows that the selected step is wrong.
    void present(std::optional<ModuleTest> test = {});

private:
    [[nodiscard]] bool isBusy() const override { return task_.isRunning() || reading_.isRunning(); }
    void abandon() override;
    void cancel() override;

    void makeForm();
    void showStep();
    void browse();
    void save();
    void shrink();
    void showReport(const Result<BugReport> &report);
    void enableButtons();
    void runReplaced();

    QSpinBox *step_;
    QLabel *title_;
    QLineEdit *folder_;
    QPushButton *save_;
    QPlainTextEdit *text_;
    QPushButton *shrink_;
    QPushButton *copy_;
    QPushButton *open_;
    std::map<StepIndex, ModuleTest> tests_;
    std::optional<BugReport> report_;
    std::stop_source stopShrinking_{std::nostopstate};
    Task<Result<BugReport>> task_;
    Job<QString> reading_; ///< Reads the reduced module.
};

} // namespace irscope
