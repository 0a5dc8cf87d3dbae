/// What the two dialogs share: a form, a line of progress with Cancel, an outcome, and buttons.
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
    Q_OBJECT

public:
    /// Closing it ends what is under way.
    void done(int result) override;

protected:
    TaskDialog(Workbench &workbench, const QString &title, const QString &introduction);

    [[nodiscard]] virtual bool isBusy() const = 0;
    /// Ends what is under way, at once.
    virtual void abandon() = 0;
    /// What the Cancel button does.
    virtual void cancel();

    /// Goes between the progress and the outcome.
    void setResults(QWidget *results);
    QPushButton *addButton(const char *name, const QString &title);
    [[nodiscard]] QPlainTextEdit *makeOutput(const QString &placeholder);
    void bringUp();

    /// With no total the bar only shows that something is going on.
    void showProgress(const QString &text, int done = 0, int total = 0);
    /// Ends the progress. The sentence is given a capital and a full stop.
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
