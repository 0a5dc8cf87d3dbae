/// The base class of the dialogs that check, bisect and report: a form, progress with Cancel, a result and
/// buttons.
#pragma once

#include <QDialog>

class QDialogButtonBox;
class QFormLayout;
class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace irscope {

class Workbench;

class TaskDialog : public QDialog {
public:
    /// Closing the dialog cancels the running task.
    void done(int result) override;

protected:
    TaskDialog(Workbench &workbench, const QString &title, const QString &introduction);

    [[nodiscard]] virtual bool isBusy() const = 0;
    /// Stops the running task immediately.
    virtual void abandon() = 0;
    virtual void cancel();

    enum class ResultsPlace : std::uint8_t { AboveOutcome, BelowOutcome };

    void setResults(QWidget *results, ResultsPlace place = ResultsPlace::AboveOutcome);
    QPushButton *addButton(const char *name, const QString &title);
    [[nodiscard]] QPlainTextEdit *makeOutput(const QString &placeholder);
    void bringUp();

    /// Shows progress. If `total` is 0, the bar is a busy indicator.
    void showProgress(const QString &text, int done = 0, int total = 0);
    /// Hides the progress bar and shows the sentence, with a capital letter and a full stop added.
    void showOutcome(QString sentence);

    Workbench &workbench_;
    QFormLayout *form_;

private:
    QWidget *fields_;
    QLabel *activity_;
    QProgressBar *bar_;
    QPushButton *cancel_;
    QLabel *outcome_;
    QDialogButtonBox *buttons_;
};

} // namespace irscope
