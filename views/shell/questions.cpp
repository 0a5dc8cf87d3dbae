#include "views/shell/questions.h"

#include "views/shell/workbench.h"
#include "workspace/opening.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPointer>
#include <QProgressDialog>
#include <QPushButton>
#include <QRegularExpression>

namespace irscope {
namespace {

/// Opens a dialog, to be awaited. It owns the dialog, unless the window is destroyed first.
class OpenDialog : public SignalAwaiter {
public:
    explicit OpenDialog(QDialog &dialog) : SignalAwaiter(&dialog, &QDialog::finished), dialog_(&dialog) {
        dialog.open();
    }
    ~OpenDialog() { delete dialog_; }

private:
    QPointer<QDialog> dialog_;
};

/// Replaces control and line-separator characters, which could hide text or start a new line.
QString sanitized(const std::string &text) {
    static const QRegularExpression invisible(R"([\p{C}\p{Zl}\p{Zp}])");
    return QString::fromStdString(text).replace(invisible, QChar(QChar::ReplacementCharacter));
}

enum class Requester : std::uint8_t { Document, OpenDocument, Project };

Task<Answer> askToTrust(Workbench &workbench, std::string name, std::vector<std::string> requests,
                        Requester requester) {
    const bool isOpen = requester == Requester::OpenDocument;
    const bool isProject = requester == Requester::Project;
    auto &dialog = *new QDialog(&workbench.frame());
    dialog.setObjectName("trust");
    dialog.setWindowTitle(isProject ? QObject::tr("Trust this project?")
                                    : QObject::tr("Trust this document?"));
    auto *layout = new QVBoxLayout(&dialog);
    const auto addLabel = [&](const QString &text) {
        auto *label = new QLabel(text);
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        layout->addWidget(label);
    };
    addLabel(
        QObject::tr("%1 asks to:").arg(isProject ? sanitized(name) : QFileInfo(sanitized(name)).fileName()));
    QStringList lines;
    for (const std::string &request : requests)
        lines << "• " + sanitized(request);
    auto *list = new QPlainTextEdit(lines.join('\n'));
    list->setReadOnly(true);
    list->setTabChangesFocus(true);
    list->setAccessibleName(QObject::tr("What it asks for"));
    layout->addWidget(list, 1);
    addLabel(
        isProject
            ? QObject::tr(
                  "That can run any code as you. Allow it only if you would build this project. Without it "
                  "the code may differ from the build's. Your trust is remembered for this project.")
            : QObject::tr(
                  "That can run any code as you, or reach your files. Allow it only if you trust the "
                  "document's author. Without it the run may differ or fail; saving keeps it all the same. "
                  "Your trust is remembered for this document's content."));

    Answer answer = Answer::Cancel;
    auto *buttons = new QDialogButtonBox(isOpen ? QDialogButtonBox::NoButton : QDialogButtonBox::Cancel);
    const auto addButton = [&](const char *name, const QString &text, Answer meaning) {
        QPushButton *button = buttons->addButton(text, QDialogButtonBox::AcceptRole);
        button->setObjectName(name);
        QObject::connect(button, &QPushButton::clicked, &dialog, [&, meaning] {
            answer = meaning;
            dialog.accept();
        });
        return button;
    };
    QPushButton *without =
        addButton("no", isOpen ? QObject::tr("&Not now") : QObject::tr("Open &without them"), Answer::No);
    addButton("yes", isOpen ? QObject::tr("&Trust") : QObject::tr("&Trust and open"), Answer::Yes);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    layout->addWidget(buttons);
    without->setDefault(true);
    without->setFocus();
    dialog.resize(640, 300);
    co_await OpenDialog(dialog);
    co_return answer;
}

struct Question {
    const char *name;
    QString title;
    QString text;
    QString yes;
    QString cancel;
};

/// Shows a message box and returns the answer. The Discard button is `Answer::No`.
Task<Answer> ask(QWidget &window, Question question) {
    auto &box = *new QMessageBox(QMessageBox::Question, question.title, question.text, QMessageBox::NoButton,
                                 &window);
    box.setObjectName(question.name);
    box.setTextFormat(Qt::PlainText);
    QPushButton *yes = box.addButton(question.yes, QMessageBox::AcceptRole);
    QPushButton *no = box.addButton(QObject::tr("&Discard"), QMessageBox::DestructiveRole);
    yes->setObjectName("yes");
    no->setObjectName("no");
    box.setEscapeButton(box.addButton(question.cancel, QMessageBox::RejectRole));
    box.setDefaultButton(yes);
    OpenDialog answered(box);
    co_await answered;
    co_return box.clickedButton() == yes ? Answer::Yes
    : box.clickedButton() == no          ? Answer::No
                                         : Answer::Cancel;
}

} // namespace

Task<bool> askForPermissions(Workbench &workbench, PreparedInput &prepared, RunOptions options) {
    if (prepared.requests.empty())
        co_return true;
    const Answer answer =
        co_await askToTrust(workbench, prepared.database ? prepared.database->path : prepared.name,
                            prepared.requests, prepared.database ? Requester::Project : Requester::Document);
    if (answer == Answer::No)
        decline(prepared, options);
    if (answer == Answer::Yes)
        grant(prepared);
    co_return answer != Answer::Cancel;
}

Task<Answer> askToReadFiles(Workbench &workbench, const QString &name, const std::string &reason) {
    return askToTrust(workbench, name.toStdString(), {reason}, Requester::OpenDocument);
}

Task<Answer> askToSave(QWidget &window, const QString &name, bool hasFile) {
    const QString text = hasFile ? QObject::tr("Save your changes to %1?")
                                 : QObject::tr("Save what you have set up for %1 as a document?");
    return ask(window, {"saveChanges", QObject::tr("Unsaved changes"), text.arg(name), QObject::tr("&Save"),
                        QObject::tr("Cancel")});
}

Task<Answer> askToRecover(QWidget &window, const QString &name, const QDateTime &when) {
    return ask(window, {"recover", QObject::tr("Unsaved work"),
                        QObject::tr("irscope ended before your work on %1 was saved. A copy was kept on %2.")
                            .arg(name, QLocale().toString(when, QLocale::ShortFormat)),
                        QObject::tr("&Recover"), QObject::tr("&Later")});
}

Task<QString> askForSavePath(QWidget &window, QString suggestion, QStringList filters) {
    auto &dialog = *new QFileDialog(&window, QObject::tr("Save as"), suggestion, filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto useSuffix = [&dialog](const QString &filter) {
        dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    useSuffix(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useSuffix);
    OpenDialog answered(dialog);
    co_await answered;
    co_return dialog.result() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

Task<bool> waitForSettings(Workbench &workbench) {
    const Document &document = workbench.document;
    const auto isReady = [&] {
        return !document.isBusy() ||
               (!document.hasPendingOptions() && document.run()->trace()->latest() != StepIndex::Input);
    };
    if (isReady())
        co_return true;
    auto &dialog = *new QProgressDialog(QObject::tr("Waiting for the run, to save what it finds…"),
                                        QObject::tr("Cancel"), 0, 0, &workbench.frame());
    QObject::connect(&dialog, &QProgressDialog::canceled, &dialog, &QDialog::reject);
    for (const auto signal : {&Document::progressed, &Document::finished})
        QObject::connect(&document, signal, &dialog, [&] {
            if (isReady())
                dialog.accept();
        });
    co_await OpenDialog(dialog);
    co_return isReady();
}

} // namespace irscope
