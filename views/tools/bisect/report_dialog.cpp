#include "views/tools/bisect/report_dialog.h"

#include "debugging/bisect/step_facts.h"
#include "debugging/report/reduction.h"
#include "debugging/report/report_files.h"
#include "io/paths.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QDesktopServices>
#include <QDir>
#include <QFile>
#include <QFileDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QUrl>

namespace irscope {
namespace {

constexpr std::size_t maxShownBytes = std::size_t{64} << 10;

QString usualFolder(const Document &document) {
    const QString stem = QFileInfo(QString::fromStdString(document.input().path)).completeBaseName();
    return QDir(inputFolderOf(document)).filePath(stem.isEmpty() ? "bug-report" : stem + "-bug-report");
}

} // namespace

ReportDialog::ReportDialog(Workbench &workbench)
    : TaskDialog(workbench, tr("Save a bug report"),
                 tr("Saves the code before a step and a command that repeats the step without irscope, after "
                    "checking that it does. Nothing that is in the folder is replaced.")),
      step_(new QSpinBox), title_(named("reportTitle", plainLabel())), folder_(new QLineEdit),
      save_(named("saveReport", new QPushButton(tr("&Save")))),
      text_(makeOutput(tr("The report, once it is saved"))),
      shrink_(addButton("shrink", tr("Shrink with &llvm-reduce"))),
      copy_(addButton("copyReproducer", tr("Co&py command"))),
      open_(addButton("openReport", tr("&Open folder"))) {
    makeForm();
    text_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    setResults(text_);
    connect(shrink_, &QPushButton::clicked, this, &ReportDialog::shrink);
    connect(copy_, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(QString::fromStdString(
            report_->reduced.name.isEmpty() ? report_->command() : report_->reduced.command));
    });
    connect(open_, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(report_->folder)); });
    connect(&workbench.document, &Document::opened, this, [this] {
        runReplaced();
        folder_->setText(usualFolder(workbench_.document));
    });
    connect(&workbench.document, &Document::runStarted, this, &ReportDialog::runReplaced);
    connect(&workbench.selection, &Selection::traceReplaced, this, &ReportDialog::showStep);
    connect(&workbench.selection, &Selection::traceGrew, this, &ReportDialog::showStep);
    connect(&workbench.document, &Document::finished, this, &ReportDialog::showStep);
}

void ReportDialog::makeForm() {
    setNames(*step_, "reportStep", tr("Step"));
    form_->addRow(tr("Step:"), hbox({step_, {title_, 1}}));

    setNames(*folder_, "reportFolder", tr("Folder"));
    folder_->setText(usualFolder(workbench_.document));
    auto *choose = new QPushButton(tr("&Browse…"));
    choose->setAutoDefault(false);
    save_->setDefault(true);
    form_->addRow(tr("Folder:"), hbox({{folder_, 1}, choose, save_}));
    connect(step_, &QSpinBox::valueChanged, this, &ReportDialog::showStep);
    connect(choose, &QPushButton::clicked, this, &ReportDialog::browse);
    connect(save_, &QPushButton::clicked, this, &ReportDialog::save);
}

void ReportDialog::present(std::optional<ModuleTest> test) {
    const Selection &selection = workbench_.selection;
    if (test)
        tests_[selection.step()] = std::move(*test);
    if (!isBusy()) {
        showStep();
        const bool hasStep = !selection.isWholeRun() && selection.step() != StepIndex::Input;
        step_->setValue(static_cast<int>(
            number(hasStep ? selection.step() : failedStep(workbench_.document).value_or(StepIndex::Input))));
    }
    bringUp();
    (step_->value() == 0 ? static_cast<QWidget *>(step_) : folder_)->setFocus();
}

void ReportDialog::showStep() {
    const Selection &selection = workbench_.selection;
    if (selection.isCurrent())
        step_->setMaximum(static_cast<int>(number(selection.reached())));
    const StepIndex index{static_cast<std::uint32_t>(step_->value())};
    save_->setEnabled(selection.isCurrent() && index != StepIndex::Input);
    if (!save_->isEnabledTo(save_->parentWidget())) {
        title_->setText(selection.isCurrent() ? tr("Choose the step to report on.")
                                              : tr("Waiting for the new run."));
        return;
    }
    const Trace &trace = selection.trace();
    const Step &step = trace[index];
    title_->setText(
        tr("%1 on %2: %3")
            .arg(displayName(trace[step.start.pass]), displayName(trace[step.start.unit]),
                 tests_.contains(index) ? tr("wrong, with the test that shows it") : nameOf(step.status())));
}

void ReportDialog::browse() {
    auto *dialog = deletedOnClose(
        new QFileDialog(this, tr("The folder for the report"), inputFolderOf(workbench_.document)));
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, folder_, &QLineEdit::setText);
    dialog->open();
}

void ReportDialog::save() {
    report_.reset();
    text_->clear();
    const QString folder = folder_->text();
    const StepIndex step{static_cast<std::uint32_t>(step_->value())};
    task_ = saveBugReport(
        workbench_.document, step,
        folder.isEmpty() ? folder : QDir(inputFolderOf(workbench_.document)).absoluteFilePath(folder),
        [this](const QString &text) { showProgress(text); },
        tests_.contains(step) ? std::optional(tests_.at(step)) : std::nullopt);
    enableButtons();
    task_.start([this](const Result<BugReport> &report) { showReport(report); });
}

void ReportDialog::shrink() {
    stopShrinking_ = {};
    task_ = reduce(*report_, [this](const QString &text) { showProgress(text); }, stopShrinking_.get_token());
    enableButtons();
    task_.start([this](const Result<BugReport> &report) { showReport(report); });
}

void ReportDialog::showReport(const Result<BugReport> &report) {
    stopShrinking_ = std::stop_source(std::nostopstate);
    if (report)
        report_ = *report;
    enableButtons();
    if (!report)
        return showOutcome(QString::fromStdString(report.failure().message));
    if (const auto &reduced = report->reduced; !reduced.name.isEmpty()) {
        const auto read = [path = QDir(report->folder).filePath(reduced.name)] {
            QFile module(pathForQt(path));
            return module.open(QIODevice::ReadOnly) ? QString::fromUtf8(module.read(maxShownBytes))
                                                    : QString();
        };
        if (reduced.name.endsWith(".ll"))
            reading_.start(inBackground(read), [this](const QString &text) { text_->setPlainText(text); });
        showOutcome(tr("Shrunk from %L1 to %L2 bytes, with %3. It is saved as %4")
                        .arg(reduced.bytesBefore)
                        .arg(reduced.bytesAfter)
                        .arg(QString::fromStdString(report->sameness()), reduced.name));
        return;
    }
    text_->setPlainText(QString::fromStdString(markdownOf(*report).substr(0, maxShownBytes)));
    showOutcome(tr("%1 Saved in %2").arg(QString::fromStdString(verdictOf(*report)), report->folder));
}

void ReportDialog::enableButtons() {
    const std::string why = report_ ? whyNotReducible(*report_) : "";
    shrink_->setEnabled(report_ && !isBusy() && why.empty() && report_->reduced.name.isEmpty());
    shrink_->setToolTip(why.empty() ? tr("Cancel keeps the smallest module so far")
                                    : tr("It cannot be shrunk: %1").arg(QString::fromStdString(why)));
    copy_->setEnabled(report_ && report_->reproduces);
    open_->setEnabled(report_.has_value());
}

void ReportDialog::abandon() {
    task_ = {};
    reading_.cancel();
    stopShrinking_ = std::stop_source(std::nostopstate);
    enableButtons();
}

void ReportDialog::cancel() {
    if (!stopShrinking_.request_stop())
        TaskDialog::cancel();
}

void ReportDialog::runReplaced() {
    tests_.clear();
    // Shrinking needs only the report's own files.
    if (task_.isRunning() && !stopShrinking_.stop_possible()) {
        abandon();
        showOutcome(tr("Stopped, because the run has changed"));
    }
    save_->setEnabled(false);
}

} // namespace irscope
