/// The window in which one function is edited after one step. Closing it only hides it, with its text.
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
    /// `place` says in words which step the edit follows.
    EditDialog(Document &document, const Appearance &appearance, FunctionEdit start, const QString &place,
               QWidget *parent);

    /// The edit with the text that the dialog was opened with.
    [[nodiscard]] const FunctionEdit &start() const { return start_; }
    [[nodiscard]] bool hasDraft() const;
    [[nodiscard]] bool isChecking() const { return check_ != nullptr; }

    void reject() override;

    /// Called once the edit is in the document.
    std::function<void(const FunctionEdit &)> editApplied;

private:
    /// Tries the text in a run of its own, and puts it into the document only if its step passes.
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
