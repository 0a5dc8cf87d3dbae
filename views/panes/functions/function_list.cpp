#include "views/panes/functions/function_list.h"

#include "views/panes/functions/function_model.h"
#include "views/widgets/widgets.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace irscope {
namespace {

class FunctionFilter : public QSortFilterProxyModel {
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    void keepOnlyDifferent(bool only) {
        onlyDifferent_ = only;
        invalidate();
    }

protected:
    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex &parent) const override {
        const RunDiff::FunctionDiff *entry = static_cast<const FunctionModel *>(sourceModel())->diffAt(row);
        return (!onlyDifferent_ || !entry || entry->differs()) &&
               QSortFilterProxyModel::filterAcceptsRow(row, parent);
    }

private:
    bool onlyDifferent_ = false;
};

} // namespace

FunctionList::FunctionList(Selection &selection, const Appearance &appearance) {
    auto *model = new FunctionModel(selection, appearance);
    model->setParent(this);
    auto *shown = new FunctionFilter(this);
    shown->setSourceModel(model);
    shown->setFilterRole(FunctionModel::SearchRole);
    shown->setSortRole(FunctionModel::SortRole);
    shown->setFilterCaseSensitivity(Qt::CaseInsensitive);
    shown->setDynamicSortFilter(false); // Otherwise rows would move at every step.

    auto *table = new QTableView;
    setNames(*table, "functions", tr("Functions"));
    table->setModel(shown);
    styleAsList(*table, FunctionModel::Name);
    table->setColumnWidth(FunctionModel::Changes, fontMetrics().horizontalAdvance(tr("Changes")) + 12);
    table->setColumnWidth(FunctionModel::Size, fontMetrics().horizontalAdvance("000000") + 8);
    for (const int column : {FunctionModel::Difference, FunctionModel::Growth})
        table->setColumnWidth(column, fontMetrics().horizontalAdvance(tr("Differs")) + 18);
    table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table->horizontalHeader()->setSortIndicatorClearable(true);
    table->setSortingEnabled(true);
    table->setTextElideMode(Qt::ElideMiddle); // Names differ at their ends.

    const auto follow = [=, &selection] {
        const QModelIndex row =
            shown->mapFromSource(model->index(model->rowOf(selection.after().function), FunctionModel::Name));
        if (row.row() != table->currentIndex().row() || !table->selectionModel()->hasSelection())
            table->selectionModel()->setCurrentIndex(row, QItemSelectionModel::ClearAndSelect |
                                                              QItemSelectionModel::Rows);
    };
    connect(&selection, &Selection::locationChanged, table, follow);

    auto *filter = new QLineEdit;
    setNames(*filter, "functionFilter", tr("Filter the functions"));
    filter->setPlaceholderText(tr("Filter"));
    filter->setClearButtonEnabled(true);
    setFocusProxy(filter);
    const auto choose = [=, &selection](int row) {
        selection.setFunction(model->functionAt(shown->mapToSource(shown->index(row, 0)).row()));
    };
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [=](const QItemSelection &rows) {
                if (!rows.isEmpty())
                    choose(rows.front().top());
            });
    connect(filter, &QLineEdit::textChanged, this, [=](const QString &text) {
        // Otherwise the table selects a neighbour of the row that is filtered out.
        table->selectionModel()->clear();
        shown->setFilterFixedString(text);
        follow();
    });
    connect(filter, &QLineEdit::returnPressed, this, [=] {
        if (shown->rowCount() > 0)
            choose(0);
    });

    auto *different = named("onlyDifferent", new QCheckBox);
    different->setFocusPolicy(Qt::TabFocus);
    connect(different, &QCheckBox::toggled, this, [=](bool only) {
        table->selectionModel()->clear();
        shown->keepOnlyDifferent(only);
        follow();
    });
    const auto showBaseline = [=, &selection] {
        const bool compares = selection.baseline();
        for (int column = FunctionModel::Changes; column <= FunctionModel::Growth; ++column)
            table->setColumnHidden(column, compares != (column >= FunctionModel::Difference));
        different->setVisible(compares);
        const RunDiff *diff = selection.runDiff();
        different->setText(tr("Only those that differ") +
                           (diff ? QStringLiteral(" (%L1)").arg(diff->functionsThatDiffer()) : QString()));
        follow();
    };
    connect(shown, &QAbstractItemModel::modelReset, this, showBaseline);

    layOutPane(*this, {filter, table, different});
    showBaseline();
}

} // namespace irscope
