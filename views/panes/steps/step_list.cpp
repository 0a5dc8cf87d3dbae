#include "views/panes/steps/step_list.h"

#include "views/panes/steps/step_model.h"
#include "views/widgets/widgets.h"

#include <QCheckBox>
#include <QTableView>

namespace irscope {

StepList::StepList(Selection &selection, StepModel &model, const QList<QAction *> &actions) {
    auto *table = new QTableView;
    setNames(*table, "steps", tr("Steps"));
    table->setModel(&model);
    styleAsList(*table, StepModel::Pass);
    table->setColumnWidth(StepModel::Number, fontMetrics().horizontalAdvance("000000") + 8);
    table->setColumnWidth(StepModel::Effect, fontMetrics().horizontalAdvance(tr("no change")) + 10);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    table->addActions(actions);
    setFocusProxy(table);

    // The table follows the selection. It changes the selection only on a click or drag over a row.
    const auto follow = [table, &model] {
        const QModelIndex row = model.index(model.currentRow(), StepModel::Pass);
        table->selectionModel()->setCurrentIndex(row, QItemSelectionModel::ClearAndSelect |
                                                          QItemSelectionModel::Rows);
    };
    connect(&selection, &Selection::locationChanged, table, follow);
    connect(&model, &StepModel::modelReset, table, [table, follow] {
        table->doItemsLayout(); // Otherwise the scroll range is still the old list's.
        follow();
    });
    connect(&model, &StepModel::rowsInserted, table, [table, &selection] {
        if (selection.isWholeRun())
            table->scrollToBottom();
    });
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, &model,
            [&model](const QItemSelection &rows) {
                if (!rows.isEmpty() && rows.front().top() != model.currentRow())
                    model.goToRow(rows.front().top());
            });

    auto *all = named("allSteps", new QCheckBox(tr("Also steps that changed nothing")));
    all->setFocusPolicy(Qt::TabFocus);
    connect(all, &QCheckBox::toggled, &model, &StepModel::setListsAll);
    auto *missed = named("listMissed", new QCheckBox(tr("Also missed optimisations")));
    missed->setToolTip(tr("Steps whose pass says what it could not do, and why"));
    missed->setFocusPolicy(Qt::TabFocus);
    connect(missed, &QCheckBox::toggled, &model, &StepModel::setListsMissed);
    layOutPane(*this, {table, missed, all});
}

} // namespace irscope
