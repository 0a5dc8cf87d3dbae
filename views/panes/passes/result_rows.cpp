#include "views/panes/passes/result_rows.h"

#include "analysis/runs/run_diff.h"
#include "views/panes/passes/pass_row.h"
#include "views/widgets/widgets.h"

namespace irscope {

ResultRows::ResultRows(Selection &selection, std::function<void()> compareResults) : selection_(selection) {
    setNames(*this, "resultRows", tr("Results"));
    setItemDelegate(new PassRowDelegate(this));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus); // Each row has a shortcut.
    setSelectionMode(NoSelection);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    addItems({tr("Whole run"), tr("Against baseline")});
    item(0)->setToolTip(tr("From the input to the optimised code (End)"));
    item(1)->setToolTip(tr("From the baseline's result to this run's (Ctrl+J)"));
    QFont bold;
    bold.setBold(true);
    for (const int row : {0, 1})
        item(row)->setFont(bold);
    connect(this, &QListWidget::pressed, this,
            [this, compareResults = std::move(compareResults)](const QModelIndex &row) {
                if (row.row() == 0)
                    selection_.showWholeRun();
                else
                    compareResults();
            });
    for (const auto signal :
         {&Selection::locationChanged, &Selection::traceGrew, &Selection::baselineChanged})
        connect(&selection, signal, this, &ResultRows::refresh);
    refresh();
}

QSize ResultRows::sizeHint() const {
    return {0, (selection_.baseline() ? 2 : 1) * PassRowDelegate::rowHeight(fontMetrics())};
}

void ResultRows::refresh() {
    const Trace &trace = selection_.trace();
    const ValueId function = selection_.after().function;
    const auto sizeAfter = [&](StepIndex step) { return sizeAt(trace, function, step); };
    item(0)->setData(PassRowDelegate::EffectRole,
                     trace.hasInput()
                         ? signedNumber(sizeAfter(selection_.lastOptimised()) - sizeAfter(StepIndex::Input))
                         : QString());
    const RunDiff::FunctionDiff *entry =
        selection_.runDiff() ? selection_.runDiff()->find(function) : nullptr;
    item(1)->setData(PassRowDelegate::EffectRole, !entry ? QString()
                                                  : entry->differs() || entry->size != entry->baselineSize
                                                      ? signedNumber(entry->size - entry->baselineSize)
                                                      : tr("same"));
    if (isRowHidden(1) != !selection_.baseline()) {
        setRowHidden(1, !selection_.baseline());
        updateGeometry();
    }
    setEnabled(trace.hasInput());
    selectionModel()->select(trace.hasInput() && selection_.isWholeRun()
                                 ? model()->index(selection_.comparesRuns(), 0)
                                 : QModelIndex(),
                             QItemSelectionModel::ClearAndSelect);
}

} // namespace irscope
