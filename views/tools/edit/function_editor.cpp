#include "views/tools/edit/function_editor.h"

#include "demangle/readable_names.h"
#include "document/function_edit.h"
#include "views/widgets/editor/source_editor.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QShortcut>

#include <algorithm>

namespace irscope {
namespace {

constexpr int checkDelay = 400; // Milliseconds.

} // namespace

FunctionEditor::FunctionEditor(Document &document, const Appearance &appearance, FunctionEdit start,
                               const QString &title)
    : document_(document), appearance_(appearance), start_(std::move(start)), code_(appearance),
      editor_(new SourceEditor(appearance, code_)), message_(named("editMessage", plainLabel())) {
    setObjectName("functionEditor");
    setAutoFillBackground(true);
    setNames(*editor_, "editText", tr("The function's text"));
    code_.load(QString::fromStdString(start_.text), SourceLanguage::Llvm, false);
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setMargin(6);

    QBoxLayout *bar = hbox({{plainLabel(title), 1}});
    bar->setContentsMargins(8, 4, 4, 4);
    bar->setSpacing(6);
    const auto add = [&](const char *name, const QString &text, const QString &tip, auto act) {
        auto *button = named(name, new QPushButton(text));
        button->setToolTip(tip);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, this, act);
        bar->addWidget(button);
        return button;
    };
    apply_ = add("applyEdit", tr("&Apply"), tr("Check the text, and go on from it (Ctrl+Enter)"),
                 [this] { check(true); });
    revert_ = add("revertEdit", tr("&Revert"), tr("Go back to the text that you started with"), [this] {
        code_.replaceText(QString::fromStdString(start_.text));
        code_.setModified(false);
    });
    remove_ = add("removeEdit", tr("Re&move edit"), tr("Run without this edit"), [this] { remove(); });
    QPushButton *close = add("closeEdit", tr("&Close"),
                             tr("Your text is kept for when you come back (Escape)"), [this] { finish(); });
    for (const auto &[keys, button] :
         {std::pair<QKeySequence, QPushButton *>(Qt::CTRL | Qt::Key_Return, apply_),
          {Qt::CTRL | Qt::Key_Enter, apply_},
          {Qt::Key_Escape, close}})
        connect(new QShortcut(keys, this, nullptr, nullptr, Qt::WidgetWithChildrenShortcut),
                &QShortcut::activated, button, &QPushButton::click);
    layOutPane(*this, {bar, {editor_, 1}, message_}, 0, {});

    checkDelay_.setSingleShot(true);
    connect(&checkDelay_, &QTimer::timeout, this, [this] { check(false); });
    connect(&code_, &CodeDocument::edited, this, [this] {
        stopChecking();
        checkDelay_.start(checkDelay);
    });
    connect(&document, &Document::settingsChanged, this, &FunctionEditor::refresh);
    connect(&document, &Document::opened, this, &FunctionEditor::finish);
    connect(&code_, &QTextDocument::modificationChanged, this, &FunctionEditor::refresh);
    showMessage({}, false);
    refresh();
}

FunctionEditor::~FunctionEditor() {
    delete editor_; // It shows `code_`.
}

void FunctionEditor::showOver(QWidget &view) {
    if (parentWidget())
        parentWidget()->removeEventFilter(this);
    setParent(&view);
    view.installEventFilter(this);
    setGeometry(view.rect());
    show();
    raise();
    editor_->setFocus();
}

bool FunctionEditor::eventFilter(QObject *, QEvent *event) {
    if (event->type() == QEvent::Resize)
        setGeometry(parentWidget()->rect());
    return false;
}

void FunctionEditor::finish() {
    if (applies_)
        showMessage({}, false);
    stopChecking();
    if (isAncestorOf(window()->focusWidget()))
        parentWidget()->setFocus();
    hide();
}

void FunctionEditor::refresh() {
    const auto isThis = [&](const FunctionEdit &edit) { return isSamePlace(edit, start_); };
    remove_->setVisible(std::ranges::any_of(document_.settings().edits, isThis));
    revert_->setEnabled(hasDraft());
    apply_->setEnabled(!applies_);
}

void FunctionEditor::showMessage(const QString &message, bool isError) {
    constexpr int longest = 600;
    message_->setForegroundRole(isError ? QPalette::WindowText : QPalette::PlaceholderText);
    QPalette colours;
    colours.setColor(QPalette::WindowText, appearance_.theme().removed);
    message_->setPalette(colours);
    message_->setText(message.isEmpty()
                          ? tr("Declarations and new globals can go above the function. The attributes "
                               "and metadata below it are part of the edit.")
                          : withEllipsis(message, longest));
}

void FunctionEditor::check(bool applies) {
    stopChecking();
    applies_ = applies;
    checked_ = {start_.after, start_.function, code_.text().toStdString()};
    RunRequest request = document_.request();
    putEdit(request.settings, checked_);
    request.exportFormat = ExportFormat::Bitcode; // Turns recording off. The run is stopped before export.
    check_ = std::make_unique<Run>(std::move(request), document_.limits);
    connect(check_.get(), &Run::progressed, this, &FunctionEditor::checkFinished);
    connect(check_.get(), &Run::finished, this, &FunctionEditor::checkFinished);
    if (applies)
        showMessage(tr("Checking…"), false);
    refresh();
}

void FunctionEditor::stopChecking() {
    checkDelay_.stop();
    applies_ = false;
    if (check_) {
        check_->disconnect(this);
        check_.release()->deleteLater(); // The run may be emitting the signal that called this.
    }
    refresh();
}

void FunctionEditor::checkFinished() {
    const std::shared_ptr<const Trace> trace = check_->trace();
    const std::optional<StepIndex> step = findEditStep(*trace, checked_);
    const bool passed = step && (*trace)[*step].ended && !(*trace)[*step].failed;
    if (!passed && check_->isRunning())
        return;
    const std::optional<Failure> failure = check_->failure();
    const bool applies = applies_;
    stopChecking();
    showMessage({}, false);
    code_.setDiagnostics({});
    if (passed) {
        if (!applies)
            return;
        code_.setModified(false);
        finish();
        const FunctionEdit edit = checked_;
        editApplied(edit);
    } else if (!failure) {
        showMessage(
            tr("Error: the run no longer has the step that this edit follows, or the function at that "
               "step. Copy the text into an edit at another step."),
            true);
    } else if (const EditError error = editErrorIn(*failure); step && error.line > 0) {
        const std::size_t end = std::min(error.cause.find('\n'), error.cause.size());
        code_.setDiagnostics({{true, error.line, error.column, error.cause.substr(0, end)}},
                             QString::fromStdString(error.cause.substr(end)).trimmed().left(400));
        if (applies)
            editor_->goToMark(0);
    } else {
        showMessage(tr("Error: %1").arg(QString::fromStdString(failure->message)), true);
    }
}

void FunctionEditor::remove() {
    finish();
    document_.edit(tr("Remove the edit of %1").arg(displayName(readableName(start_.function))),
                   [&](Settings &settings) {
                       std::erase_if(settings.edits,
                                     [&](const FunctionEdit &edit) { return isSamePlace(edit, start_); });
                   });
}

} // namespace irscope
