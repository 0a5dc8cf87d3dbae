/// The dialog that checks behaviour: it runs the code, gives the verdict, and selects the step.
#pragma once

#include "debugging/check/check.h"
#include "debugging/report/module_test.h"
#include "views/tools/bisect/task_dialog.h"

class QComboBox;
class QLineEdit;

namespace irscope {

class FactsView;

class CheckDialog : public TaskDialog {
public:
    /// `saveReport` opens the bug report dialog for the selected step.
    CheckDialog(Workbench &workbench, std::function<void(std::optional<ModuleTest>)> saveReport);

    /// Shows the dialog, and starts a check unless there is a result or the document is not trusted.
    void present();

private:
    [[nodiscard]] bool isBusy() const override { return task_.isRunning() || makingTest_.isRunning(); }
    void abandon() override;

    void makeForm();
    void offerSubjects();
    void enableFields();
    void start();
    Task<Result<CheckResult>> check();
    void showResult(const Result<CheckResult> &result);
    void report();
    void clearVerdict();
    void clearResult();

    std::function<void(std::optional<ModuleTest>)> saveReport_;
    QComboBox *subject_;
    QLineEdit *arguments_;
    QLineEdit *standardInput_;
    QLineEdit *linkFlags_;
    FactsView *facts_;
    QPushButton *goTo_;
    QPushButton *report_;
    bool hasChosenSubject_ = false;
    bool isWaitingForRun_ = false;
    CheckOptions options_;
    std::optional<CheckResult> result_;
    Task<Result<CheckResult>> task_;
    Task<std::optional<ModuleTest>> makingTest_;
};

} // namespace irscope
