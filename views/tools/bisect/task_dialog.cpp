#include "views/tools/bisect/task_dialog.h"

#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>

namespace irscope {
namespace {

constexpr int resultsIndex = 3;

} // namespace

TaskDialog::TaskDialog(Workbench &workbench, const QString &title, const QString &introduction)
    : QDialog(&workbench.frame()), workbench_(workbench), form_(new QFormLayout), fields_(new QWidget),
      activity_(named("progress", plainLabel())), bar_(new QProgressBar),
      cancel_(named("cancelTask", new QPushButton(tr("Cancel")))), outcome_(named("outcome", plainLabel())),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Close)) {
    setWindowTitle(title);
    resize(820, 620);
    QLabel *intro = plainLabel(introduction);
    intro->setWordWrap(true);
    form_->setContentsMargins({});
    fields_->setLayout(form_);
    bar_->setFixedSize(160, 14);
    bar_->setTextVisible(false);
    bar_->hide();
    cancel_->setAutoDefault(false);
    cancel_->setEnabled(false);
    outcome_->setWordWrap(true);
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QFont bold = outcome_->font();
    bold.setBold(true);
    outcome_->setFont(bold);
    buttons_->button(QDialogButtonBox::Close)->setAutoDefault(false);

    vbox({intro, fields_, hbox({{activity_, 1}, bar_, cancel_}), outcome_, buttons_}, this);

    connect(cancel_, &QPushButton::clicked, this, &TaskDialog::cancel);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    workbench.waitFor([self = QPointer(this)] { return self && self->isBusy(); });
}

void TaskDialog::done(int result) {
    if (isBusy())
        TaskDialog::cancel();
    QDialog::done(result);
}

void TaskDialog::cancel() {
    abandon();
    showOutcome(tr("Cancelled"));
}

void TaskDialog::setResults(QWidget *results, ResultsPlace place) {
    static_cast<QBoxLayout *>(layout())->insertWidget(resultsIndex + (place == ResultsPlace::BelowOutcome),
                                                      results, 1);
}

QPushButton *TaskDialog::addButton(const char *name, const QString &title) {
    QPushButton *button = named(name, buttons_->addButton(title, QDialogButtonBox::ActionRole));
    button->setAutoDefault(false);
    button->setEnabled(false);
    return button;
}

QPlainTextEdit *TaskDialog::makeOutput(const QString &placeholder) {
    auto *output = new QPlainTextEdit;
    setNames(*output, "output", tr("Output"));
    output->setTabChangesFocus(true);
    output->setReadOnly(true);
    output->setLineWrapMode(QPlainTextEdit::NoWrap);
    output->setPlaceholderText(placeholder);
    const auto useFont = [this, output] { output->setFont(codeFont(workbench_.appearance.codePixels())); };
    connect(&workbench_.appearance, &Appearance::changed, output, useFont);
    useFont();
    return output;
}

void TaskDialog::bringUp() {
    show();
    raise();
    activateWindow();
}

void TaskDialog::showProgress(const QString &text, int done, int total) {
    cancel_->setEnabled(true);
    if (fields_->isEnabled())
        cancel_->setFocus();
    fields_->setEnabled(false);
    outcome_->clear();
    activity_->setText(text);
    bar_->setRange(0, total);
    bar_->setValue(done);
    bar_->show();
}

void TaskDialog::showOutcome(QString sentence) {
    fields_->setEnabled(true);
    if (cancel_->hasFocus())
        for (QWidget *field : fields_->findChildren<QWidget *>())
            if (field->isVisible() && (field->inherits("QLineEdit") || field->inherits("QComboBox"))) {
                field->setFocus();
                break;
            }
    cancel_->setEnabled(false);
    bar_->hide();
    activity_->clear();
    constexpr qsizetype longest = 600;
    if (sentence.size() > longest)
        sentence = sentence.left(longest) + "…";
    else if (!sentence.isEmpty() && !sentence.endsWith('.'))
        sentence += '.';
    // Do not capitalise a path at the start of the sentence.
    if (const QString word = sentence.section(' ', 0, 0); !word.isEmpty() && !word.contains(':'))
        sentence[0] = sentence[0].toUpper();
    outcome_->setText(sentence);
}

} // namespace irscope
