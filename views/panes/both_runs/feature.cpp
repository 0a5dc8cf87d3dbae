/// The Both runs pane: the steps that the baseline and this run take on a function, side by side.
#include "analysis/runs/run_diff.h"
#include "render/theme.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"

#include <QCheckBox>
#include <QStandardItemModel>

namespace irscope {
namespace {

enum Column : std::uint8_t { BaselineStep, BaselineGrowth, BaselineSize, RunStep, RunGrowth, RunSize, Gap };

/// Separates the run's steps from the column of numbers before them.
constexpr QLatin1String indent("      ");

class BothRunsPane : public QWidget {
public:
    explicit BothRunsPane(Workbench &workbench) : workbench_(workbench), selection_(workbench.selection) {
        setNames(*table_, "bothRuns", tr("The steps of both runs"));
        model_.setHorizontalHeaderLabels({tr("Baseline"), tr("Change"), tr("Size"), indent + tr("This run"),
                                          tr("Change"), tr("Size"), tr("Gap")});
        model_.horizontalHeaderItem(Gap)->setToolTip(
            tr("How many more instructions have no partner in the other run, from here to the end"));
        table_->setModel(&model_);
        table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        styleAsList(*table_, BaselineStep);
        table_->horizontalHeader()->setSectionResizeMode(RunStep, QHeaderView::Stretch);
        for (const Column column : {BaselineGrowth, BaselineSize, RunGrowth, RunSize, Gap}) {
            table_->setColumnWidth(column, fontMetrics().horizontalAdvance(tr("Change")) + 26);
            model_.horizontalHeaderItem(column)->setTextAlignment(Qt::AlignVCenter | Qt::AlignRight);
        }
        for (const Column column : {BaselineStep, RunStep})
            model_.horizontalHeaderItem(column)->setTextAlignment(Qt::AlignVCenter | Qt::AlignLeft);
        setFocusProxy(table_);
        summary_->setObjectName("gapSummary");
        exact_->setObjectName("exactSpelling");
        exact_->setToolTip(
            tr("Count what changed only in spelling between versions of LLVM, such as typed pointers"));
        layOutPane(*this, {hbox({{summary_, 1}, exact_}), table_});

        connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                &BothRunsPane::compareAt);
        connect(table_, &QTableView::clicked, this, &BothRunsPane::compareAt);
        connect(exact_, &QCheckBox::toggled, &selection_, &Selection::setExactSpelling);
        for (const auto signal : {&Selection::baselineChanged, &Selection::traceReplaced})
            connect(&selection_, signal, this, [this] {
                function_.reset();
                refresh();
            });
        connect(&selection_, &Selection::locationChanged, this, &BothRunsPane::refresh);
    }

    [[nodiscard]] QSize sizeHint() const override { return {600, 240}; }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

private:
    struct Row {
        ValueId function{};
        StepPair pair;
    };

    void refresh() {
        if (!isVisible() || isMoving_)
            return;
        isMoving_ = true;
        if (std::exchange(function_, selection_.after().function) != selection_.after().function)
            fill();
        const auto shown = std::ranges::find_if(rows_, [&](const Row &row) {
            return row.pair.run.step == selection_.step() && !selection_.isWholeRun() &&
                   (selection_.comparesRuns() ? row.pair.baseline.step == selection_.before().step
                                              : row.pair.run.isPresent);
        });
        table_->setCurrentIndex(shown == rows_.end() ? QModelIndex()
                                                     : model_.index(int(shown - rows_.begin()), RunStep));
        table_->scrollTo(table_->currentIndex(), QAbstractItemView::PositionAtCenter);
        isMoving_ = false;
    }

    /// Lists a function's steps or, for the module, those of all functions at which a gap opens.
    void fill() {
        model_.removeRows(0, model_.rowCount());
        rows_.clear();
        const RunDiff *diff = selection_.runDiff();
        exact_->setVisible(exact_->isChecked() || (diff && diff->ignoresSpelling));
        const RunDiff::FunctionDiff *own = diff ? diff->find(selection_.after().function) : nullptr;
        if (!own) {
            summary_->setText(selection_.baseline()
                                  ? tr("Comparing with the baseline once the run has ended…")
                                  : tr("Pin a baseline, or compare with another compiler or file, in the "
                                       "Investigate menu."));
            return;
        }
        const bool isModule = own->id == ValueId::None;
        const std::span functions = isModule ? std::span(diff->functionDiffs) : std::span(own, 1);
        for (const RunDiff::FunctionDiff &function : functions)
            for (const StepPair &pair : function.steps)
                if (!isModule || pair.gap != 0)
                    addRow({function.id, pair},
                           isModule ? workbench_.appearance.nameOf(function.name) : QString());
        const Trace &baseline = *selection_.baseline()->trace;
        const std::vector<PassGap> gaps = gapsByPass(functions, baseline, selection_.trace());
        summary_->setText(!gaps.empty()     ? tr("The gap opens where %1.")
                                                  .arg(displayName(describe(*gaps.front().widest, baseline,
                                                                            selection_.trace())))
                          : own->divergence ? tr("The results have the same operations.")
                                            : tr("Both runs make the same changes."));
    }

    void addRow(const Row &row, const QString &function) {
        rows_.push_back(row);
        QList<QStandardItem *> cells;
        const auto addNumber = [&](const QString &text) {
            cells.emplace_back(new QStandardItem(text))->setTextAlignment(Qt::AlignVCenter | Qt::AlignRight);
        };
        for (const auto &[side, trace] : {std::pair(row.pair.baseline, selection_.baseline()->trace.get()),
                                          {row.pair.run, &selection_.trace()}}) {
            const StepStart &start = (*trace)[side.step].start;
            const QString unit = function.isEmpty() ? displayName((*trace)[start.loop]) : function;
            const QString title =
                side.step == StepIndex::Input
                    ? tr("the input")
                    : QString("%1  %2").arg(number(side.step)).arg(displayName((*trace)[start.pass]));
            cells << new QStandardItem((cells.isEmpty() ? QString() : QString(indent)) +
                                       (!side.isPresent  ? QString()
                                        : unit.isEmpty() ? title
                                                         : tr("%1, on %2").arg(title, unit)));
            addNumber(side.changes && side.step != StepIndex::Input ? signedNumber(side.growth) : QString());
            addNumber(side.isPresent ? QString::number(side.size) : QString());
        }
        addNumber(row.pair.gap == 0 ? QString() : QString::number(row.pair.gap));
        QFont bold = font();
        bold.setBold(true);
        for (QStandardItem *cell : row.pair.gap == 0 ? QList<QStandardItem *>() : cells)
            cell->setFont(bold);
        model_.appendRow(cells);
    }

    void compareAt(const QModelIndex &index) {
        if (isMoving_ || !index.isValid())
            return;
        const Row row = rows_.at(index.row());
        isMoving_ = row.function == function_;
        selection_.compareAt(
            {.step = row.pair.run.step, .baselineStep = row.pair.baseline.step, .function = row.function});
        isMoving_ = false;
    }

    Workbench &workbench_;
    Selection &selection_;
    QStandardItemModel model_;
    QTableView *table_ = new QTableView;
    QLabel *summary_ = plainLabel();
    QCheckBox *exact_ = new QCheckBox(tr("Exact spelling"));
    std::optional<ValueId> function_; ///< The function that `rows_` are of.
    std::vector<Row> rows_;
    bool isMoving_ = false; ///< True while the pane itself changes the selection or its current row.
};

} // namespace

void addBothRuns(Workbench &workbench) {
    auto *pane = new BothRunsPane(workbench);
    const QAction *show =
        workbench.addPane("bothRunsPane", QObject::tr("Both runs"), Workbench::DockArea::Below, pane,
                          QObject::tr("Both r&uns, step by step"), {});
    QObject::connect(show, &QAction::triggered, pane, qOverload<>(&QWidget::setFocus));
}

} // namespace irscope
