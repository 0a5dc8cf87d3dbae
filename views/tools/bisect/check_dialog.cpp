#include "views/tools/bisect/check_dialog.h"

#include "debugging/bisect/step_facts.h"
#include "debugging/check/check_facts.h"
#include "debugging/check/check_test.h"
#include "views/shell/workbench.h"
#include "views/widgets/facts_view.h"
#include "views/widgets/question.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace irscope {

CheckDialog::CheckDialog(Workbench &workbench, std::function<void(std::optional<ModuleTest>)> saveReport)
    : TaskDialog(workbench, tr("Check behaviour"),
                 tr("Runs the code before and after its steps, finds the first step that changes what it "
                    "does, and says whose fault that is.")),
      saveReport_(std::move(saveReport)), subject_(new QComboBox), arguments_(new QLineEdit),
      standardInput_(new QLineEdit), linkFlags_(new QLineEdit),
      facts_(new FactsView(workbench.selection, workbench.appearance)),
      goTo_(addButton("goToChecked", tr("&Go to the step"))),
      report_(addButton("reportChecked", tr("Bug &report…"))) {
    resize(760, 580);
    makeForm();
    setNames(*facts_, "checkFacts", tr("Details of the verdict"));
    setResults(facts_, ResultsPlace::BelowOutcome);
    connect(goTo_, &QPushButton::clicked, this, [this] {
        workbench_.selection.reveal(*result_->step);
        accept();
    });
    connect(report_, &QPushButton::clicked, this, &CheckDialog::report);
    connect(&workbench.document, &Document::runStarted, this, &CheckDialog::clearResult);
    connect(&workbench.document, &Document::opened, this, [this] {
        isWaitingForRun_ = hasChosenSubject_ = false;
        clearResult();
        for (QLineEdit *field : {arguments_, standardInput_, linkFlags_})
            field->clear();
    });
    connect(&workbench.selection, &Selection::locationChanged, this, [this] {
        if (!isBusy() && !result_)
            offerSubjects();
    });
}

void CheckDialog::makeForm() {
    setNames(*subject_, "checkSubject", tr("What to run"));
    subject_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto *begin = named("startChecking", new QPushButton(tr("&Start")));
    begin->setDefault(true);
    form_->addRow(tr("Run:"), hbox({{subject_, 1}, begin}));
    const auto add = [&](QLineEdit *field, const char *name, const QString &title,
                         const QString &placeholder) {
        setNames(*field, name, title);
        field->setPlaceholderText(placeholder);
        form_->addRow(title + ':', field);
    };
    add(arguments_, "checkArguments", tr("Arguments"), tr("None"));
    add(standardInput_, "checkInput", tr("Standard input"), tr("None, or the path of a file"));
    add(linkFlags_, "checkLinkFlags", tr("Link flags"), tr("None, or such as -lz other.o"));
    connect(subject_, &QComboBox::activated, this, [this] { hasChosenSubject_ = true; });
    connect(subject_, &QComboBox::currentIndexChanged, this, &CheckDialog::enableFields);
    connect(begin, &QPushButton::clicked, this, &CheckDialog::start);
}

void CheckDialog::offerSubjects() {
    const Selection &selection = workbench_.selection;
    const Trace &trace = selection.trace();
    const QString chosen = subject_->currentData().toString();
    const bool hasMain = checksProgram(trace, {});
    subject_->clear();
    subject_->addItem(hasMain ? tr("The program") : tr("All functions that other modules can call"),
                      QString());
    for (const ValueId function : trace.functions())
        if (trace.versionAt(function, StepIndex::Input))
            subject_->addItem(workbench_.appearance.nameOf(trace.nameAt(function, StepIndex::Input)),
                              QString::fromStdString(trace.nameAt(function, StepIndex::Input)));
    // A large module takes long, so the function that the user is looking at comes first.
    constexpr std::size_t fewFunctions = 20;
    const bool prefersSelected =
        !hasMain && trace.functions().size() > fewFunctions && selection.function() != ValueId::None;
    const QString wanted = hasChosenSubject_ ? chosen
                           : prefersSelected
                               ? QString::fromStdString(trace.nameAt(selection.function(), StepIndex::Input))
                               : QString();
    subject_->setCurrentIndex(std::max(subject_->findData(wanted), 0));
}

void CheckDialog::enableFields() {
    const bool isProgram = checksProgram(workbench_.selection.trace(),
                                         {.function = subject_->currentData().toString().toStdString()});
    for (QLineEdit *field : {arguments_, standardInput_, linkFlags_})
        form_->setRowVisible(field, isProgram);
}

void CheckDialog::present() {
    bringUp();
    if (isBusy())
        return;
    if (result_)
        return showResult(CheckResult(*result_));
    offerSubjects();
    if (workbench_.document.input().confined)
        clearResult();
    else
        start();
}

void CheckDialog::start() {
    clearVerdict();
    task_ = check();
    task_.start([this](const Result<CheckResult> &result) { showResult(result); });
}

Task<Result<CheckResult>> CheckDialog::check() {
    const Document &document = workbench_.document;
    showProgress(tr("Waiting for the run to end"));
    isWaitingForRun_ = document.isBusy();
    while (document.isBusy())
        co_await SignalAwaiter(&document, &Document::finished);
    if (std::exchange(isWaitingForRun_, false))
        offerSubjects();
    options_ = {.function = subject_->currentData().toString().toStdString(),
                .folder = inputFolderOf(document),
                .trustsDocument = true};
    if (checksProgram(*document.run()->trace(), options_)) {
        options_.arguments = typedArguments(arguments_->text());
        options_.standardInput = standardInput_->text();
        options_.linkFlags = typedArguments(linkFlags_->text());
    }
    CheckProgress progress = [this](const QString &text) {
        showProgress(workbench_.appearance.nameOf(text.toStdString()));
    };
    co_return co_await checkRun(document, options_, std::move(progress));
}

void CheckDialog::showResult(const Result<CheckResult> &result) {
    if (!result) {
        const QString message = QString::fromStdString(result.failure().message);
        showOutcome(message.section('\n', 0, 0).remove(QRegularExpression(":$")));
        Fact output{"Output"};
        for (const QString &line : message.split('\n').mid(1))
            output.lines.push_back({{line.toStdString(), true}});
        return facts_->setFacts(output.lines.empty() ? Facts() : Facts{output});
    }
    result_ = *result;
    showOutcome(workbench_.appearance.nameOf(summaryOf(*result, *workbench_.document.run()->trace())));
    facts_->setFacts(factsOf(*result));
    goTo_->setEnabled(result->step.has_value());
    report_->setEnabled(result->verdict == Verdict::Miscompiled);
    if (result->step)
        workbench_.selection.reveal(*result->step);
}

void CheckDialog::report() {
    showProgress(tr("Preparing the test for the report"));
    makingTest_ = moduleTestOfCheck(workbench_.document, options_, *result_);
    makingTest_.start([this](std::optional<ModuleTest> test) {
        showResult(CheckResult(*result_));
        accept();
        saveReport_(std::move(test));
    });
}

void CheckDialog::abandon() {
    task_ = {};
    makingTest_ = {};
    isWaitingForRun_ = false;
}

void CheckDialog::clearVerdict() {
    result_.reset();
    facts_->setFacts({});
    goTo_->setEnabled(false);
    report_->setEnabled(false);
}

void CheckDialog::clearResult() {
    if (isWaitingForRun_)
        return;
    const bool wasBusy = isBusy();
    abandon();
    clearVerdict();
    showOutcome(wasBusy ? tr("Stopped, because the run has changed") : QString());
    if (workbench_.document.input().confined)
        showOutcome(tr("This runs the code in the document, which can then do all that you can. Press Start "
                       "only if you trust it"));
}

} // namespace irscope
