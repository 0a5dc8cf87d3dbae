#include "views/tools/bisect/bisect_dialog.h"

#include "debugging/bisect/step_facts.h"
#include "demangle/readable_names.h"
#include "pipeline/stages.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QSplitter>
#include <QTreeWidget>

namespace irscope {
namespace {

enum Column : std::uint8_t { StepColumn, PassColumn, UnitColumn, VerdictColumn, WhyColumn };
constexpr int stepRole = Qt::UserRole;
constexpr int outputRole = Qt::UserRole + 1;
constexpr const char *commandKey = "bisect/command";

StepIndex stepOf(const QTreeWidgetItem &row) {
    return StepIndex{row.data(StepColumn, stepRole).toUInt()};
}

} // namespace

BisectDialog::BisectDialog(Workbench &workbench, const std::function<void()> &saveReport)
    : TaskDialog(
          workbench, tr("Which pass breaks it?"),
          tr("Finds the first step after which a shell command fails. In the command, {} is the module "
             "after a step. It exits with 0 if that is good, with 125 if it cannot tell, and with anything "
             "else if it is bad.")),
      command_(new QLineEdit), format_(new QComboBox), seconds_(new QSpinBox), folder_(plainLabel()),
      attempts_(new QTreeWidget), output_(makeOutput(tr("What the command printed in the selected try"))),
      goTo_(addButton("goToBadStep", tr("&Go to the step"))),
      report_(addButton("reportBadStep", tr("Bug &report…"))) {
    makeForm();
    setNames(*attempts_, "tries", tr("Tries"));
    attempts_->setRootIsDecorated(false);
    attempts_->setUniformRowHeights(true);
    attempts_->setHeaderLabels({tr("Step"), tr("Pass"), tr("Unit"), tr("Verdict"), tr("Why")});
    for (const auto &[column, letters] :
         {std::pair(StepColumn, 9), {PassColumn, 24}, {UnitColumn, 24}, {VerdictColumn, 15}})
        attempts_->setColumnWidth(column, letters * fontMetrics().horizontalAdvance('0'));
    auto *results = new QSplitter(Qt::Vertical);
    results->addWidget(attempts_);
    results->addWidget(output_);
    results->setSizes({2000, 1000});
    setResults(results);

    connect(attempts_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem *row) {
        output_->setPlainText(row ? row->data(StepColumn, outputRole).toString() : QString());
    });
    connect(attempts_, &QTreeWidget::itemDoubleClicked, this,
            [this](const QTreeWidgetItem *row) { workbench_.selection.reveal(stepOf(*row)); });
    connect(goTo_, &QPushButton::clicked, this, [this] {
        workbench_.selection.reveal(firstBadStep_);
        accept();
    });
    connect(report_, &QPushButton::clicked, this, [this, saveReport] {
        workbench_.selection.reveal(firstBadStep_);
        accept();
        saveReport();
    });
    connect(&workbench.document, &Document::opened, this, &BisectDialog::clearResults);
    connect(&workbench.document, &Document::runStarted, this, &BisectDialog::clearResults);
    connect(&workbench.document, &Document::settingsChanged, this, &BisectDialog::offerFormats);
    connect(&workbench.document, &Document::hostChanged, this, &BisectDialog::offerFormats);
    offerFormats();
}

void BisectDialog::makeForm() {
    setNames(*command_, "testCommand", tr("Command"));
    command_->setFont(codeFont(workbench_.appearance.codePixels()));
    command_->setText(QSettings().value(commandKey).toString());
    auto *begin = named("startBisecting", new QPushButton(tr("&Start")));
    begin->setDefault(true);
    form_->addRow(tr("Command:"), hbox({{command_, 1}, begin}));

    setNames(*format_, "testFormat", tr("Format of the module"));
    seconds_->setAccessibleName(tr("Time limit"));
    seconds_->setRange(0, 86'400);
    seconds_->setSuffix(tr(" s"));
    seconds_->setSpecialValueText(tr("Automatic"));
    seconds_->setToolTip(
        tr("A command that takes longer has hung, and so failed. Automatic is 30 s more than "
           "ten times what it takes on the input."));
    QBoxLayout *second = hbox({format_, new QLabel(tr("Time limit:")), seconds_});
    second->insertSpacing(1, 12);
    second->addStretch();
    form_->addRow(tr("Module as:"), second);
    form_->addRow(tr("Runs in:"), folder_);
    connect(begin, &QPushButton::clicked, this, &BisectDialog::start);
}

void BisectDialog::offerFormats() {
    const Document &document = workbench_.document;
    folder_->setText(inputFolderOf(document));
    const QString usual = defaultBisectExtension(document);
    command_->setPlaceholderText(usual == "spv"                    ? "./run-shader {}"
                                 : usual == "mlir"                 ? "./run-module {}"
                                 : usual == commandOutputExtension ? "{} --self-test"
                                                                   : "clang-22 {} -o /tmp/try && /tmp/try");
    const QList<std::pair<QString, QString>> ir = {{"ll", tr("LLVM IR")}, {"bc", tr("LLVM bitcode")}};
    QList<std::pair<QString, QString>> formats = {{"spv", tr("SPIR-V")}, {"spvasm", tr("SPIR-V assembly")}};
    if (usual != "spv")
        formats = ir + decltype(ir){{"s", tr("Assembly")}, {"o", tr("Object file")}} + formats;
    else if (document.input().language() == Language::Llvm)
        formats += ir;
    if (usual == "mlir")
        formats = decltype(ir){{"mlir", tr("MLIR")}} +
                  (hasStage(document.settings().pipeline, Stage::Translate) ? formats : decltype(ir)());
    if (hasCommandOutput(document))
        formats.insert(usual == commandOutputExtension ? 0 : formats.size(),
                       {commandOutputExtension, tr("The command's output")});
    if (format_->count() == formats.size() && format_->itemData(0) == usual)
        return;
    const QVariant chosen = format_->itemData(0) == usual ? format_->currentData() : QVariant();
    format_->clear();
    for (const auto &[extension, name] : formats)
        format_->addItem(QStringLiteral("%1 (.%2)").arg(name, extension), extension);
    format_->setCurrentIndex(std::max(format_->findData(chosen), 0));
}

void BisectDialog::present() {
    bringUp();
    command_->setFocus();
}

void BisectDialog::start() {
    trace_.reset();
    clearAttempts();
    QSettings().setValue(commandKey, command_->text());
    BisectOptions options{.command = command_->text().toStdString(),
                          .extension = format_->currentData().toString(),
                          .folder = inputFolderOf(workbench_.document)};
    if (seconds_->value() > 0)
        options.seconds = seconds_->value();
    task_ = search(std::move(options));
    task_.start([this](const Result<CandidateSteps> &candidates) { showResult(candidates); });
}

Task<Result<CandidateSteps>> BisectDialog::search(BisectOptions options) {
    const Document &document = workbench_.document;
    showProgress(tr("Waiting for the run to end"));
    while (document.isBusy())
        co_await SignalAwaiter(&document, &Document::finished);
    trace_ = document.run()->trace();
    BisectProgress progress;
    progress.trying = [this](StepIndex step, int left) {
        const int done = attempts_->topLevelItemCount();
        showProgress(tr("Try %1 of about %2: %3")
                         .arg(done + 1)
                         .arg(done + left)
                         .arg(displayName(readableName(describeStep(*trace_, step)))),
                     done, done + left);
    };
    progress.tried = [this](const BisectAttempt &attempt) { addAttempt(attempt); };
    co_return co_await bisect(document, std::move(options), std::move(progress));
}

void BisectDialog::addAttempt(const BisectAttempt &attempt) {
    const Trace &trace = *trace_;
    const StepStart &step = trace[attempt.step].start;
    const QString verdict = attempt.verdict == TestResult::Passes  ? tr("✓ passes")
                            : attempt.verdict == TestResult::Fails ? tr("✗ fails")
                                                                   : tr("? cannot tell");
    const bool follows =
        attempts_->currentItem() == attempts_->topLevelItem(attempts_->topLevelItemCount() - 1);
    auto *row = new QTreeWidgetItem(
        attempts_, {QString::number(number(attempt.step)),
                    attempt.step == StepIndex::Input ? tr("the input") : displayName(trace[step.pass]),
                    displayName(readableName(trace[step.kernel == TextId::Empty ? step.unit : step.kernel])),
                    verdict, displayName(attempt.exitDescription)});
    row->setData(StepColumn, stepRole, number(attempt.step));
    row->setData(StepColumn, outputRole, QString::fromStdString(attempt.output));
    for (const Column column : {PassColumn, UnitColumn, WhyColumn})
        row->setToolTip(column, plainTooltip(row->text(column)));
    if (follows)
        attempts_->setCurrentItem(row);
}

void BisectDialog::showResult(const Result<CandidateSteps> &candidates) {
    showOutcome(QString::fromStdString(candidates ? describeCandidates(*trace_, *candidates)
                                                  : candidates.failure().message));
    if (!candidates)
        return;
    firstBadStep_ = candidates->back();
    for (QTreeWidgetItemIterator row(attempts_); *row; ++row)
        if (stepOf(**row) == firstBadStep_)
            attempts_->setCurrentItem(*row);
    goTo_->setText(candidates->size() == 1 ? tr("&Go to the step") : tr("&Go to the last of them"));
    goTo_->setEnabled(true);
    report_->setEnabled(candidates->size() == 1);
    if (candidates->size() == 1)
        workbench_.selection.reveal(firstBadStep_);
}

void BisectDialog::clearAttempts() {
    attempts_->clear();
    goTo_->setEnabled(false);
    report_->setEnabled(false);
}

void BisectDialog::clearResults() {
    if (!std::exchange(trace_, nullptr))
        return;
    const bool wasBusy = isBusy();
    abandon();
    clearAttempts();
    showOutcome(wasBusy ? tr("Stopped, because the run has changed") : QString());
}

} // namespace irscope
