#include "views/panes/ablation/ablation_pane.h"

#include "pipeline/edit.h"
#include "views/shell/workbench.h"
#include "views/tools/compare/baseline_controller.h"
#include "views/widgets/function_name.h"
#include "views/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QProgressBar>
#include <QScopedValueRollback>

namespace irscope {
namespace {

constexpr int passRole = Qt::UserRole;
constexpr int stepRole = Qt::UserRole + 1;

/// Aligns the titles of the columns after the first, as their contents are.
void alignHeaders(QTreeWidget &table, Qt::Alignment alignment) {
    for (const int column : {1, 2})
        table.headerItem()->setTextAlignment(column, alignment | Qt::AlignVCenter);
}

} // namespace

AblationPane::AblationPane(Workbench &workbench)
    : workbench_(workbench), metric_(new QComboBox),
      oneFunction_(named("ablateFunction", new QCheckBox(tr("Only the selected function")))),
      start_(named("ablate", new QPushButton)), progress_(new QProgressBar),
      status_(named("ablationStatus", plainLabel())), table_(new QTreeWidget) {
    setNames(*metric_, "ablationMetric", tr("What to measure"));
    metric_->addItems({tr("Instructions"), tr("Bytes"), tr("Estimated cycles")});
    metric_->setCurrentIndex(int(Metric::Bytes));
    setNames(*progress_, "ablationProgress", tr("Progress"));
    progress_->setFixedWidth(120);
    progress_->setTextVisible(false);
    setNames(*table_, "ablation", tr("Passes by their effect"));
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->header()->setStretchLastSection(false);
    table_->header()->setMinimumSectionSize(10 * fontMetrics().averageCharWidth());
    table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->setHeaderLabels({QString(), QString(), QString()});
    setFocusProxy(table_);
    QBoxLayout *controls = hbox({metric_, oneFunction_, start_, progress_, {status_, 1}});
    controls->setSpacing(8);
    layOutPane(*this, {controls, table_});
    showProgress(tr("Press Start to run without each pass in turn."));

    connect(start_, &QPushButton::clicked, this, [this] {
        if (!isBusy())
            return rankPasses();
        cancel();
        showProgress(tr("Cancelled."));
    });
    connect(metric_, &QComboBox::activated, this, &AblationPane::rankPasses);
    connect(oneFunction_, &QCheckBox::clicked, this, &AblationPane::rankPasses);
    connect(table_, &QTreeWidget::itemClicked, this, &AblationPane::choose);
    addWidgetShortcut(*table_, tr("Choose the row"), Qt::Key_Return,
                      [this] { choose(table_->currentItem()); });
    connect(&workbench.document, &Document::runStarted, this, &AblationPane::runStarted);
    connect(
        &workbench.document, &Document::finished, this,
        [this] {
            if (waiting_)
                (this->*std::exchange(waiting_, nullptr))();
        },
        Qt::QueuedConnection);
}

bool AblationPane::isBusy() const {
    return waiting_ || (ablation_ && !ablation_->isFinished()) || effects_.isRunning();
}

void AblationPane::cancel() {
    waiting_ = nullptr;
    ablation_.reset();
    effects_ = {};
}

void AblationPane::runStarted() {
    if (isChoosing_ || waiting_ || (!isBusy() && table_->topLevelItemCount() == 0))
        return;
    cancel();
    ranked_.reset();
    table_->clear();
    showProgress(tr("The run has changed. Press Start to run without each pass in turn."));
}

void AblationPane::showProgress(const QString &text, int done, int total) {
    status_->setText(text);
    status_->setToolTip(plainTooltip(text));
    start_->setText(isBusy() ? tr("Cancel") : tr("Start"));
    progress_->setVisible(isBusy());
    progress_->setRange(0, total);
    progress_->setValue(done);
}

bool AblationPane::isReady(void (AblationPane::*again)()) {
    const Document &document = workbench_.document;
    cancel();
    ranked_.reset();
    table_->clear();
    if (document.isBusy()) {
        waiting_ = again;
        showProgress(tr("Waiting for the run to end…"));
    } else if (document.failure() || !document.whyNot(Capability::Skip).isEmpty()) {
        showProgress(document.failure() ? tr("The run failed, so there is nothing to compare with.")
                                        : document.whyNot(Capability::Skip));
    } else {
        return true;
    }
    return false;
}

void AblationPane::rankPasses() {
    if (!isReady(&AblationPane::rankPasses))
        return;
    const Document &document = workbench_.document;
    const Selection &selection = workbench_.selection;
    if (!whyNotMeasurable(document.input(), document.settings()).empty())
        metric_->setCurrentIndex(int(Metric::Instructions));
    const ValueId function = oneFunction_->isChecked() ? selection.function() : ValueId::None;
    const std::string name = selection.trace().nameAt(function, selection.reached());
    measured_ = metric_->currentText().toLower() +
                (name.empty() ? "" : tr(" in %1").arg(workbench_.appearance.nameOf(name)));
    ranked_ = document.settings().pipeline;
    table_->setHeaderLabels({tr("Without"), tr("Change"), metric_->currentText()});
    alignHeaders(*table_, Qt::AlignRight);
    ablation_.emplace(RunRecipe(document.request(), document.limits), *document.run()->trace(),
                      static_cast<Metric>(metric_->currentIndex()), name, [this] { showRanking(); });
    showRanking();
}

void AblationPane::showRanking() {
    const std::optional<Result<double>> &baseline = ablation_->baseline();
    if (baseline && !*baseline)
        return showProgress(displayName(baseline->failure().message));
    const std::vector<Ablation::Outcome> ranking = ablation_->ranking();
    const QVariant chosen = table_->currentItem() ? table_->currentItem()->data(0, passRole) : QVariant();
    table_->clear();
    const auto addRow = [&](const QString &title, const std::string &pass, const Result<double> &value) {
        auto *row = new QTreeWidgetItem(
            table_,
            {title,
             value && !pass.empty() ? QString::fromStdString(formatAmount(*value - **baseline, true)) : "",
             value ? QString::fromStdString(formatAmount(*value)) : displayName(value.failure().message)});
        for (const int column : {1, 2})
            row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        row->setData(0, passRole, QString::fromStdString(pass));
        if (chosen.isValid() && chosen == row->data(0, passRole))
            table_->setCurrentItem(row);
    };
    if (baseline)
        addRow(tr("(all passes run)"), "", *baseline);
    for (const auto &[pass, value] : ranking)
        addRow(displayName(pass), pass, value);
    if (!ablation_->isFinished())
        return showProgress(tr("%1 of %2 passes").arg(ranking.size()).arg(ablation_->passCount()),
                            int(ranking.size()), int(ablation_->passCount()));
    const auto cheapest = std::ranges::min_element(ranking, {}, [&](const Ablation::Outcome &outcome) {
        return outcome.value ? *outcome.value : **baseline;
    });
    const bool hasCostlyPass = cheapest != ranking.end() && cheapest->value && *cheapest->value < **baseline;
    showProgress((hasCostlyPass ? tr("%1 costs the most %2.").arg(displayName(cheapest->pass), measured_)
                                : tr("No pass adds %1.").arg(measured_)) +
                 tr(" Click a pass to run without it."));
}

void AblationPane::findEffectsOfStep() {
    const Selection &selection = workbench_.selection;
    if (!isReady(&AblationPane::findEffectsOfStep))
        return;
    if (selection.isWholeRun())
        return showProgress(tr("Select a step first."));
    const Document &document = workbench_.document;
    table_->setHeaderLabels({tr("Step"), tr("On"), tr("Without the step")});
    alignHeaders(*table_, Qt::AlignLeft);
    effects_ =
        effectsOf(RunRecipe(document.request(), document.limits), document.run()->trace(), selection.step());
    effects_.start(
        [this, step = selection.step()](const Result<StepEffects> &effects) { showEffects(step, effects); });
    if (effects_.isRunning())
        showProgress(tr("Running without %1…").arg(stepTitle(selection.trace(), selection.step())));
}

void AblationPane::showEffects(StepIndex step, const Result<StepEffects> &effects) {
    if (!effects)
        return showProgress(displayName(effects.failure().message));
    const Trace &trace = workbench_.selection.trace();
    const auto unitOf = [&](const Trace &owner, StepIndex one) {
        return workbench_.appearance.nameOf(owner[owner[one].start.unit]).left(80);
    };
    for (const StepIndex lost : effects->lost)
        (new QTreeWidgetItem(table_, {stepTitle(trace, lost), unitOf(trace, lost), tr("no longer happens")}))
            ->setData(0, stepRole, number(lost));
    const Trace &without = *effects->without;
    for (const StepIndex gained : effects->gained)
        new QTreeWidgetItem(table_,
                            {passTitle(without, gained), unitOf(without, gained), tr("happens only then")});
    showProgress(tr("Without %1, later steps that no longer happen: %L2")
                     .arg(stepTitle(trace, step))
                     .arg(effects->lost.size()));
}

void AblationPane::choose(const QTreeWidgetItem *row) {
    if (row && row->data(0, stepRole).isValid())
        workbench_.selection.reveal(StepIndex{row->data(0, stepRole).toUInt()});
    if (!row || !ranked_)
        return;
    const QString pass = row->data(0, passRole).toString();
    const QScopedValueRollback choosing(isChoosing_, true);
    if (!workbench_.selection.baseline() && workbench_.document.settings().pipeline == ranked_)
        workbench_.baselines().pin();
    workbench_.document.edit(pass.isEmpty() ? tr("Run all passes") : tr("Leave out %1").arg(pass),
                             [&](Settings &settings) {
                                 settings.pipeline = *ranked_;
                                 disableAll(settings.pipeline, pass.toStdString());
                             });
}

void addAblation(Workbench &workbench) {
    auto *pane = new AblationPane(workbench);
    const QAction *rank =
        workbench.addPane("ablationPane", QObject::tr("Which passes matter"), Workbench::DockArea::Below,
                          pane, QObject::tr("&Which passes matter"), {});
    QObject::connect(rank, &QAction::triggered, pane, &AblationPane::rankPasses);
    QAction *effects = workbench.menu(Workbench::Menu::Investigate)
                           .addAction(QObject::tr("What de&pends on this step"), pane, [pane, &workbench] {
                               workbench.showPane("ablationPane");
                               pane->findEffectsOfStep();
                           });
    workbench.requireInput(effects, Capability::Skip);
    workbench.waitFor([pane] { return pane->isBusy(); });
}

} // namespace irscope
