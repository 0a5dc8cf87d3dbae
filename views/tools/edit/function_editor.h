/// Edits a function's IR after a step, in the place of a view. Closing it only hides it, and keeps the text.
#pragma once

#include "document/document.h"
#include "views/widgets/editor/code_document.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace irscope {

class SourceEditor;

class FunctionEditor : public QWidget {
public:
    /// `title` says which function is edited, and which step the edit follows.
    FunctionEditor(Document &document, const Appearance &appearance, FunctionEdit start,
                   const QString &title);
    ~FunctionEditor() override;

    /// Returns the edit with the text that the editor was opened with.
    [[nodiscard]] const FunctionEdit &start() const { return start_; }
    [[nodiscard]] bool hasDraft() const { return code_.isModified(); }
    [[nodiscard]] bool isChecking() const { return check_ != nullptr || checkDelay_.isActive(); }

    /// Covers `view`, which becomes the parent, and takes the focus.
    void showOver(QWidget &view);
    /// Hides the editor, and gives the focus back to the view.
    void finish();

    /// Called when an edit has passed its check. The callback puts it into the document.
    std::function<void(const FunctionEdit &)> editApplied;

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    /// Tests the text in a separate run. With `applies`, it is then applied if its step succeeds.
    void check(bool applies);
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
    bool applies_ = false;
    QTimer checkDelay_;
    CodeDocument code_;
    SourceEditor *editor_;
    QLabel *message_;
    QPushButton *apply_ = nullptr;
    QPushButton *revert_ = nullptr;
    QPushButton *remove_ = nullptr;
};

} // namespace irscope
