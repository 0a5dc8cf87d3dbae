/// The Cost pane: the figures of each function and of its loops, with their differences from the baseline,
/// and what was spilled in the selected function.
#include "analysis/explain/cost_totals.h"
#include "analysis/explain/origin_facts.h"
#include "client/background.h"
#include "views/panes/cost/run_costs.h"
#include "views/shell/workbench.h"
#include "views/widgets/facts_view.h"
#include "views/widgets/widgets.h"

#include <QSplitter>

namespace irscope {
namespace {

enum Column : std::uint8_t { Name, Bytes, Stack, Spills, Reloads, Registers, Occupancy, Cycles, ColumnCount };

/// Returns a function's figure; a negative one if it is not known.
double figureOf(const FunctionCost &function, int column) {
    if (column == Cycles)
        return cyclesOf(function).value_or(-1);
    return double(std::array<std::int64_t, Cycles>{0, function.bytes, function.stackBytes, function.spills,
                                                   function.reloads, function.registers, function.occupancy}
                      .at(column));
}

class CostRow : public QTreeWidgetItem {
public:
    using QTreeWidgetItem::QTreeWidgetItem;

    bool operator<(const QTreeWidgetItem &other) const override {
        const int column = treeWidget()->sortColumn();
        return column == Name
                   ? text(Name) < other.text(Name)
                   : data(column, Qt::UserRole).toDouble() < other.data(column, Qt::UserRole).toDouble();
    }

    /// Shows a figure, and its difference from the baseline's if there is one.
    void setFigure(int column, double figure, std::optional<double> baseline) {
        const std::string change = baseline && *baseline >= 0 ? formatAmount(figure - *baseline, true) : "±0";
        if (figure >= 0)
            setText(column, QString::fromStdString(formatAmount(figure) +
                                                   (change == "±0" ? "" : " (" + change + ')')));
        setData(column, Qt::UserRole, figure);
        setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
};

class CostPane : public QWidget {
public:
    explicit CostPane(Workbench &workbench)
        : workbench_(workbench), selection_(workbench.selection),
          details_(new FactsView(selection_, workbench.appearance)) {
        setNames(*table_, "costs", tr("Costs by function"));
        setNames(*details_, "costDetails", tr("Loops and spills of the selected function"));
        table_->setHeaderLabels({tr("Function"), tr("Bytes"), tr("Stack"), tr("Spills"), tr("Reloads"),
                                 tr("Registers"), tr("Occupancy"), tr("Cycles ≈")});
        table_->headerItem()->setToolTip(Cycles, tr("llvm-mca's estimate for one iteration of each innermost "
                                                    "loop, as it is written in the source"));
        for (int column = Bytes; column <= Cycles; ++column)
            table_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        table_->setRootIsDecorated(false);
        table_->setUniformRowHeights(true);
        table_->header()->setStretchLastSection(false);
        table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        table_->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
        table_->setSortingEnabled(true);
        table_->sortByColumn(Bytes, Qt::DescendingOrder);
        setFocusProxy(table_);
        auto *halves = new QSplitter;
        halves->addWidget(table_);
        halves->addWidget(details_);
        halves->setSizes({6900, 3100});
        summary_->setContentsMargins(4, 4, 4, 2);
        layOutPane(*this, {summary_, {halves, 1}});

        connect(table_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem *row) {
            const std::string name = row ? row->data(Name, Qt::UserRole).toByteArray().toStdString() : "";
            if (const Result<ValueId> function = selection_.trace().findFunction(name, selection_.step());
                row && function)
                selection_.setFunction(*function);
        });
        connect(&workbench.costs(), &RunCosts::changed, this, &CostPane::reload);
        connect(&workbench.appearance, &Appearance::changed, this, &CostPane::reload);
        connect(&workbench.document, &Document::runStarted, this, &CostPane::reload);
        connect(&selection_, &Selection::locationChanged, this, &CostPane::refresh, Qt::QueuedConnection);
    }

    [[nodiscard]] QSize sizeHint() const override { return {600, 240}; }
    [[nodiscard]] bool isBusy() const { return spills_.isRunning(); }

protected:
    void showEvent(QShowEvent *) override { reload(); }

private:
    /// Returns the step whose IR is compiled. The whole run and the steps of code generation have its result.
    [[nodiscard]] StepIndex step() const {
        return selection_.isWholeRun() || selection_.step() >= selection_.lastOptimised() ? lastStep
                                                                                          : selection_.step();
    }

    void reload() {
        shownStep_.reset();
        refresh();
    }

    void refresh() {
        if (!isVisible())
            return;
        RunCosts &costs = workbench_.costs();
        const Result<Costs> *own = costs.find(CostSide::Run, "", step());
        const Result<Costs> *pinned = step() == lastStep ? costs.find(CostSide::Baseline, "") : nullptr;
        const Costs *baseline = pinned && *pinned ? &**pinned : nullptr;
        const QSignalBlocker quiet(table_);
        spills_.cancel();
        if (!own || !*own) {
            shownStep_.reset();
            table_->clear();
            details_->setFacts({});
            summary_->setText(own ? displayName(own->failure().message)
                              : !workbench_.document.isBusy() && workbench_.document.failure()
                                  ? tr("The run failed, so there is no code to measure.")
                                  : tr("Measuring…"));
            return;
        }
        if (std::exchange(shownStep_, step()) != step())
            fill(**own, baseline);
        showFunction(**own, baseline);
    }

    void fill(const Costs &costs, const Costs *baseline) {
        QString summary = step() == lastStep
                              ? tr("The result")
                              : tr("The IR after %1, compiled").arg(stepTitle(selection_.trace(), step()));
        const std::optional<double> bytes = totalOf(costs, Metric::Bytes);
        summary += bytes ? tr(": %L1 bytes").arg(qint64(*bytes))
                         : ": " + displayName(whyNoTotal(costs, Metric::Bytes));
        if (baseline)
            summary += tr(". Against the baseline: %1")
                           .arg(QString::fromStdString(describeChange(*baseline, "", costs, "")));
        summary_->setText(summary);
        table_->clear();
        table_->setColumnHidden(Occupancy, costs.functions.empty() || costs.functions.front().occupancy < 0);
        QList<QTreeWidgetItem *> rows;
        const auto addRow = [&](const FunctionCost &function, const FunctionCost *old) {
            auto *row = new CostRow({workbench_.appearance.nameOf(function.name)});
            row->setData(Name, Qt::UserRole, QByteArray::fromStdString(function.name));
            for (int column = Bytes; column < ColumnCount; ++column)
                row->setFigure(column, figureOf(function, column),
                               old        ? figureOf(*old, column)
                               : baseline ? std::optional(0.0)
                                          : std::nullopt);
            rows << row;
        };
        std::map<std::string_view, const FunctionCost *> unpaired;
        for (const FunctionCost &old :
             baseline ? std::span(baseline->functions) : std::span<const FunctionCost>())
            unpaired[old.name] = &old;
        for (const FunctionCost &function : costs.functions) {
            const auto old = unpaired.extract(function.name);
            addRow(function, old ? old.mapped() : nullptr);
        }
        for (const auto &[name, old] : unpaired)
            addRow({.name = old->name, .bytes = 0}, old);
        table_->addTopLevelItems(rows);
    }

    void showFunction(const Costs &costs, const Costs *baseline) {
        const std::string name = workbench_.costs().selectedFunction(CostSide::Run);
        for (int row = 0; row < table_->topLevelItemCount(); ++row)
            if (table_->topLevelItem(row)->data(Name, Qt::UserRole).toByteArray().toStdString() == name)
                table_->setCurrentItem(table_->topLevelItem(row));
        const FunctionCost *function = findFunction(costs, name);
        if (!function)
            return details_->setFacts({},
                                      tr("Choose a function that has code, to see its loops and spills."));
        Facts facts;
        const auto addLoops = [&](const QString &label, const FunctionCost *owner) {
            if (!owner || owner->loops.empty())
                return;
            Fact &fact = facts.emplace_back(Fact{label.arg(displayName(owner->processor)).toStdString()});
            for (const LoopCost &loop : owner->loops)
                fact.lines.push_back({{loop.header, true},
                                      {(loop.line == 0 ? "" : ", line " + std::to_string(loop.line)) + ": " +
                                       describe(loop)}});
        };
        addLoops(tr("Loops, as llvm-mca estimates them for %1"), function);
        addLoops(tr("The baseline's loops, for %1"),
                 baseline ? findFunction(*baseline, workbench_.costs().selectedFunction(CostSide::Baseline))
                          : nullptr);
        const bool hasSteps = step() == lastStep && !selection_.trace().costs().empty();
        const QString note = function->spills > 0 && !hasSteps
                                 ? tr("To see what is spilled, choose a target and the whole run.")
                             : facts.empty() && function->spills == 0 ? tr("It has no loops and no spills.")
                                                                      : QString();
        details_->setFacts(facts, note);
        if (hasSteps)
            spills_.start(inBackground([trace = std::make_shared<const Trace>(selection_.trace()),
                                        id = selection_.function()] { return spillFactsOf(*trace, id); }),
                          [this, facts, note](Facts all) {
                              all.insert(all.end(), facts.begin(), facts.end());
                              details_->setFacts(std::move(all), note);
                          });
    }

    Workbench &workbench_;
    Selection &selection_;
    QLabel *summary_ = named("costSummary", plainLabel());
    QTreeWidget *table_ = new QTreeWidget;
    FactsView *details_;
    std::optional<StepIndex> shownStep_;
    Job<Facts> spills_;
};

} // namespace

void addCosts(Workbench &workbench) {
    auto *pane = new CostPane(workbench);
    const QAction *show =
        workbench.addPane("costPane", QObject::tr("Cost"), Workbench::DockArea::Below, pane,
                          QObject::tr("&Cost in bytes and cycles"), Qt::CTRL | Qt::SHIFT | Qt::Key_Y);
    QObject::connect(show, &QAction::triggered, pane, qOverload<>(&QWidget::setFocus));
    workbench.waitFor([pane, &workbench] { return pane->isBusy() || workbench.costs().isBusy(); });
}

} // namespace irscope
