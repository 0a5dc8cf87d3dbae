/// The dialog for editing a function's IR after a step. Closing it only hides it, and keeps the text.
#pragma once

#include "document/document.h"
#include "views/widgets/appearance.h"

#include <QDialog>

class QLabel;
class QPushButton;

namespace irscope {

class CodeEditor;

class EditDialog : public QDialog {
public:
    /// `where` is a label that says which step the edit follows.
    EditDialog(Document &document, const Appearance &appearance, FunctionEdit start, const QString &where,
               QWidget *parent);

    /// Returns the edit with the text that the dialog was opened with.
    [[nodiscard]] const FunctionEdit &start() const { return start_; }
    [[nodiscard]] bool hasDraft() const;
    [[nodiscard]] bool isChecking() const { return check_ != nullptr; }

    void reject() override;

    /// Called when an edit has passed its check. The callback puts it into the document.
    std::function<void(const FunctionEdit &)> editApplied;

private:
    /// Tests the edit in a separate run, and applies it only if its step succeeds.
    void check();
    void checkFinished();
    void stopChecking();
    void remove();
    void refresh();
    void showMessage(const QString &message, bool isError);

    Document &document_;
    const Appearance &appearance_;
    FunctionEdit start_;
    FunctionEdit checked_;
    std::unique_ptr<Run> check_;
    CodeEditor *editor_;
    QLabel *message_;
    QPushButton *apply_ = nullptr;
    QPushButton *revert_ = nullptr;
    QPushButton *remove_ = nullptr;
};

} // namespace irscope
