/// The Totals pane: a table of the total time and changes of each pass.
#include "views/panes/totals/totals_model.h"
#include "views/shell/workbench.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QCheckBox>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace irscope {
namespace {

class TotalsPane : public QWidget {
public:
    explicit TotalsPane(Selection &selection) : selection_(selection), model_(selection) {
        sorted_.setSourceModel(&model_);
        sorted_.setSortRole(TotalsModel::sortRole);
        auto *table = new QTableView;
        setNames(*table, "totals", tr("Totals by pass"));
        table->setModel(&sorted_);
        styleAsList(*table, TotalsModel::Pass);
        for (int column = TotalsModel::Time; column < TotalsModel::ColumnCount; ++column)
            table->setColumnWidth(column, fontMetrics().horizontalAdvance(tr("Instructions")) + 26);
        table->setSortingEnabled(true);
        table->sortByColumn(TotalsModel::Time, Qt::DescendingOrder);
        setFocusProxy(table);
        oneFunction_->setObjectName("totalsOfFunction");
        layOutPane(*this, {oneFunction_, table});

        connect(table, &QTableView::clicked, this, &TotalsPane::goToNextStepOf);
        addWidgetShortcut(*table, tr("Next change"), Qt::Key_Return,
                          [this, table] { goToNextStepOf(table->currentIndex()); });
        connect(oneFunction_, &QCheckBox::toggled, this, &TotalsPane::refresh);
        connect(&selection, &Selection::traceReplaced, this, [this] { model_.clearTotals(); });
        table->hideColumn(TotalsModel::BaselineGrowth);
        connect(&selection, &Selection::baselineChanged, this, [this, table] {
            model_.clearTotals();
            table->setColumnHidden(TotalsModel::BaselineGrowth, !selection_.baseline());
            refresh();
        });
        connect(&selection, &Selection::traceGrew, this, &TotalsPane::refresh);
        connect(&selection, &Selection::locationChanged, this, &TotalsPane::refresh);
    }

    [[nodiscard]] QSize sizeHint() const override { return {600, 240}; }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

private:
    [[nodiscard]] ValueId function() const {
        return oneFunction_->isChecked() ? selection_.function() : ValueId::None;
    }

    void refresh() {
        if (isVisible())
            model_.refresh(function());
    }

    /// Selects the pass's next step that changed something; else the next with a remark; else any.
    void goToNextStepOf(const QModelIndex &row) {
        const std::optional<TextId> pass =
            row.isValid() ? model_.passAt(sorted_.mapToSource(row).row()) : std::nullopt;
        if (!pass)
            return;
        const Trace &trace = selection_.trace();
        const std::uint32_t count = number(selection_.reached());
        StepIndex best{};
        int bestRank = 0;
        for (std::uint32_t ahead = 0; ahead < count && bestRank < 3; ++ahead) {
            const StepIndex index{(number(selection_.step()) + ahead) % count + 1};
            if (trace[index].start.pass != pass || !concerns(trace[index], function()))
                continue;
            const int rank = changes(trace[index], function())       ? 3
                             : trace.outputOf(index).remarks.empty() ? 1
                                                                     : 2;
            if (rank > bestRank)
                std::tie(best, bestRank) = std::pair(index, rank);
        }
        if (function() == ValueId::None)
            selection_.reveal(best);
        else
            selection_.goTo(best);
    }

    Selection &selection_;
    TotalsModel model_;
    QSortFilterProxyModel sorted_;
    QCheckBox *oneFunction_ = new QCheckBox(tr("Only the selected function"));
};

} // namespace

void addPassTable(Workbench &workbench) {
    auto *pane = new TotalsPane(workbench.selection);
    const QAction *show = workbench.addPane("totalsPane", QObject::tr("Totals"), Workbench::DockArea::Below,
                                            pane, QObject::tr("&Totals by pass"), Qt::CTRL | Qt::Key_T);
    QObject::connect(show, &QAction::triggered, pane, qOverload<>(&QWidget::setFocus));
}

} // namespace irscope
