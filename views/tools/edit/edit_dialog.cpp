#include "views/tools/edit/edit_dialog.h"

#include "document/function_edit.h"
#include "views/tools/edit/code_editor.h"
#include "views/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QShortcut>

#include <algorithm>

namespace irscope {

EditDialog::EditDialog(Document &document, const Appearance &appearance, FunctionEdit start,
                       const QString &where, QWidget *parent)
    : QDialog(parent), document_(document), appearance_(appearance), start_(std::move(start)),
      editor_(new CodeEditor(appearance)), message_(named("editMessage", plainLabel())) {
    setObjectName("editDialog");
    setWindowTitle(tr("Edit %1").arg(displayName(start_.function)));
    resize(920, 640);
    setNames(*editor_, "editText", tr("The function's text"));
    editor_->setPlainText(QString::fromStdString(start_.text));
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &EditDialog::reject);
    buttons->button(QDialogButtonBox::Close)->setToolTip(tr("Your text is kept for when you come back"));
    const auto add = [&](const char *name, const QString &text, QDialogButtonBox::ButtonRole role, auto act) {
        QPushButton *button = named(name, buttons->addButton(text, role));
        connect(button, &QPushButton::clicked, this, act);
        return button;
    };
    apply_ = add("applyEdit", tr("&Apply"), QDialogButtonBox::AcceptRole, [this] { check(); });
    apply_->setToolTip(tr("Check the text, and go on from it (Ctrl+Enter)"));
    remove_ = add("removeEdit", tr("Re&move edit"), QDialogButtonBox::ResetRole, [this] { remove(); });
    revert_ = add("revertEdit", tr("&Revert"), QDialogButtonBox::ResetRole, [this] {
        // Replace the text as one undo step, so that Ctrl+Z restores the user's text.
        QTextCursor all(editor_->document());
        all.select(QTextCursor::Document);
        all.insertText(QString::fromStdString(start_.text));
        editor_->document()->setModified(false);
        editor_->goToLine(1);
    });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        connect(new QShortcut(Qt::CTRL | key, this), &QShortcut::activated, apply_, &QPushButton::click);

    vbox({plainLabel(tr("%1, %2").arg(displayName(start_.function), where)), {editor_, 1}, message_, buttons},
         this);
    showMessage(
        tr("Declarations and new globals can go above the function. The attributes and metadata below it are "
           "part of the edit."),
        false);
    connect(&document, &Document::settingsChanged, this, &EditDialog::refresh);
    connect(&document, &Document::opened, this, &EditDialog::reject);
    connect(editor_, &QPlainTextEdit::modificationChanged, this, &EditDialog::refresh);
    refresh();
    editor_->setFocus();
}

bool EditDialog::hasDraft() const {
    return editor_->document()->isModified();
}

void EditDialog::reject() {
    if (check_)
        showMessage({}, false);
    stopChecking();
    QDialog::reject();
}

void EditDialog::refresh() {
    const auto isThis = [&](const FunctionEdit &edit) { return isSamePlace(edit, start_); };
    remove_->setVisible(std::ranges::any_of(document_.settings().edits, isThis));
    revert_->setEnabled(hasDraft() && !check_);
    apply_->setEnabled(!check_);
    editor_->setReadOnly(check_ != nullptr);
}

void EditDialog::showMessage(const QString &message, bool isError) {
    constexpr int longest = 600;
    QPalette colours;
    colours.setColor(QPalette::WindowText,
                     isError ? appearance_.theme().removed : appearance_.theme().dimText);
    message_->setPalette(colours);
    message_->setText(message.size() > longest ? message.left(longest) + "…" : message);
}

void EditDialog::check() {
    checked_ = {start_.after, start_.function, editor_->toPlainText().toStdString()};
    RunRequest request = document_.request();
    putEdit(request.settings, checked_);
    request.exportFormat = ExportFormat::Bitcode; // Turns recording off. The run is stopped before export.
    check_ = std::make_unique<Run>(std::move(request), document_.limits);
    connect(check_.get(), &Run::progressed, this, &EditDialog::checkFinished);
    connect(check_.get(), &Run::finished, this, &EditDialog::checkFinished);
    showMessage(tr("Checking…"), false);
    refresh();
}

void EditDialog::stopChecking() {
    if (check_) {
        check_->disconnect(this);
        check_.release()->deleteLater(); // The run may be emitting the signal that called this.
    }
    refresh();
}

void EditDialog::checkFinished() {
    const std::shared_ptr<const Trace> trace = check_->trace();
    const std::optional<StepIndex> step = findEditStep(*trace, checked_);
    const bool passed = step && (*trace)[*step].ended && !(*trace)[*step].failed;
    if (!passed && check_->isRunning())
        return;
    const std::optional<Failure> failure = check_->failure();
    stopChecking();
    if (passed) {
        editor_->document()->setModified(false);
        accept();
        const FunctionEdit edit = checked_;
        editApplied(edit);
    } else if (!failure) {
        showMessage(
            tr("Error: the run no longer has the step that this edit follows, or the function at that step. "
               "Copy "
               "the text into an edit at another step."),
            true);
    } else if (const EditError error = editErrorIn(*failure); step && error.line > 0) {
        editor_->markError(error.line, error.column);
        editor_->setFocus();
        showMessage(tr("Error in line %1, column %2: %3")
                        .arg(error.line)
                        .arg(editor_->textCursor().positionInBlock() + 1)
                        .arg(QString::fromStdString(error.cause)),
                    true);
    } else {
        showMessage(tr("Error: %1").arg(QString::fromStdString(failure->message)), true);
    }
}

void EditDialog::remove() {
    reject();
    document_.edit(tr("Remove the edit of %1").arg(displayName(start_.function)), [&](Settings &settings) {
        std::erase_if(settings.edits, [&](const FunctionEdit &edit) { return isSamePlace(edit, start_); });
    });
}

} // namespace irscope
