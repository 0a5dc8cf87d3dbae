#include "views/tools/lessons/note_dialog.h"

#include "demangle/readable_names.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace irscope {
namespace {

QString describe(const Bookmark &bookmark) {
    QStringList parts;
    parts << (!bookmark.step                ? NoteDialog::tr("The whole run")
              : bookmark.step->pass.empty() ? NoteDialog::tr("The input")
                                            : displayName(bookmark.step->pass));
    for (const std::string *name : {&bookmark.function, &bookmark.block, &bookmark.value})
        if (!name->empty())
            parts << displayName(readableName(*name)).left(60);
    return parts.join(" › ");
}

} // namespace

NoteDialog::NoteDialog(Workbench &workbench, const QString &heading, Note note)
    : QDialog(&workbench.frame()), note_(std::move(note)),
      title_(new QLineEdit(QString::fromStdString(note_.title))),
      text_(new QPlainTextEdit(QString::fromStdString(note_.text))), pane_(named("notePane", new QComboBox)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(heading);
    resize(44 * fontMetrics().height(), 22 * fontMetrics().height());
    title_->setObjectName("noteTitle");
    text_->setObjectName("noteText");
    text_->setTabChangesFocus(true);
    text_->setPlaceholderText(tr("Plain text. Put `code` between backticks. Ctrl+Enter is OK."));
    pane_->addItem(tr("None"), QString());
    for (const auto &[name, title] : workbench.paneTitles())
        pane_->addItem(title, name);
    pane_->setCurrentIndex(std::max(0, pane_->findData(QString::fromStdString(note_.bookmark.pane))));
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto *form = new QFormLayout(this);
    form->addRow(tr("Pinned to:"), plainLabel(describe(note_.bookmark)));
    form->addRow(tr("T&itle:"), title_);
    form->addRow(tr("&Text:"), text_);
    form->addRow(tr("&Pane to open:"), pane_);
    form->addRow(buttons);

    QPushButton *ok = buttons->button(QDialogButtonBox::Ok);
    const auto check = [this, ok] {
        ok->setEnabled(!(title_->text() + text_->toPlainText()).trimmed().isEmpty());
    };
    connect(title_, &QLineEdit::textChanged, this, check);
    connect(text_, &QPlainTextEdit::textChanged, this, check);
    check();
    addAction(QString(), Qt::CTRL | Qt::Key_Return, ok, &QPushButton::click);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&workbench.document, &Document::opened, this, &QDialog::reject);
    title_->setFocus();
}

Note NoteDialog::note() const {
    Note note = note_;
    note.title = title_->text().trimmed().toStdString();
    note.text = text_->toPlainText().trimmed().toStdString();
    note.bookmark.pane = pane_->currentData().toString().toStdString();
    return note;
}

} // namespace irscope
