#include "views/panes/totals/totals_model.h"

#include "analysis/runs/run_diff.h"
#include "render/theme.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"

namespace irscope {

void TotalsModel::clearTotals() {
    beginResetModel();
    totals_ = Totals(function_);
    baseline_.reset();
    rows_.clear();
    endResetModel();
}

void TotalsModel::readBaseline() {
    const RunDiff::FunctionDiff *diff =
        selection_.runDiff() ? selection_.runDiff()->find(function_) : nullptr;
    if (baseline_ || !diff)
        return;
    const Trace &trace = *selection_.baseline()->trace;
    Totals totals(diff->baselineId);
    totals.extend(trace, trace.latest());
    auto &growths = baseline_.emplace();
    for (const PassTotal &total : totals.passes())
        growths[trace[total.pass]] = total.growth;
}

void TotalsModel::refresh(ValueId function) {
    if (std::exchange(function_, function) != function)
        clearTotals();
    totals_.extend(selection_.trace(), selection_.reached());
    readBaseline();
    std::map<std::string, std::int64_t> onlyInBaseline =
        baseline_.value_or(std::map<std::string, std::int64_t>());
    std::vector<Row> rows;
    for (const PassTotal &total : totals_.passes()) {
        Row &row = rows.emplace_back(Row{selection_.trace()[total.pass], total});
        if (const auto shared = onlyInBaseline.extract(row.pass))
            row.baselineGrowth = shared.mapped();
    }
    for (const auto &[pass, growth] : onlyInBaseline)
        rows.push_back({.pass = pass, .isOwn = false, .baselineGrowth = growth});
    const int old = std::ssize(rows_);
    const int count = std::ssize(rows);
    if (count > old)
        beginInsertRows({}, old, count - 1);
    rows_ = std::move(rows);
    microseconds_ = 0;
    for (const Row &row : rows_)
        microseconds_ += row.own.microseconds;
    if (count > old)
        endInsertRows();
    if (old > 0)
        emit dataChanged(index(0, Pass), index(old - 1, ColumnCount - 1));
}

int TotalsModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : std::ssize(rows_);
}

int TotalsModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant TotalsModel::data(const QModelIndex &index, int role) const {
    const auto &[pass, row, isOwn, baselineGrowth] = rows_.at(index.row());
    const int column = index.column();
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | (column == Pass ? Qt::AlignLeft : Qt::AlignRight));
    if (role != Qt::DisplayRole && role != sortRole)
        return {};
    if (column == Pass)
        return displayName(pass);
    const auto time = static_cast<qint64>(row.microseconds);
    const qint64 amount =
        std::array<qint64, ColumnCount>{
            0,          time,     time, row.runs, row.changes, row.growth, baselineGrowth.value_or(0),
            row.missed, row.skips}
            .at(column);
    if (role == sortRole)
        return amount;
    if (column == BaselineGrowth ? !baselineGrowth : !isOwn)
        return column == Growth || column == BaselineGrowth ? tr("not run") : QString();
    if (column == Time)
        return tr("%L1 ms").arg(amount / 1e3, 0, 'f', 2);
    if (column == Share)
        return microseconds_ > 0 ? tr("%L1%").arg(100 * amount / microseconds_, 0, 'f', 1) : QString();
    return amount == 0                                    ? QString()
           : column == Growth || column == BaselineGrowth ? signedNumber(amount)
                                                          : tr("%L1").arg(amount);
}

QVariant TotalsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    static const std::array<std::pair<QString, QString>, ColumnCount> columns = {{
        {tr("Pass"), tr("A click on a row goes to the pass's next change")},
        {tr("Time"), tr("In the pass and in the analyses that it asked for")},
        {tr("Share"), tr("Its share of the time of all these passes")},
        {tr("Runs"), tr("Its steps")},
        {tr("Changes"), tr("Its steps that changed something")},
        {tr("Instructions"), tr("How many more, or fewer, its steps left")},
        {tr("In baseline"), tr("How many more, or fewer, instructions its steps left in the baseline")},
        {tr("Missed"), tr("Its remarks on what it did not do")},
        {tr("Skipped"), tr("Its steps that did not run")},
    }};
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | (section == Pass ? Qt::AlignLeft : Qt::AlignRight));
    return role == Qt::DisplayRole   ? columns.at(section).first
           : role == Qt::ToolTipRole ? columns.at(section).second
                                     : QVariant();
}

} // namespace irscope
