#include "views/panes/functions/function_model.h"

#include "analysis/diff/structure.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"

namespace irscope {
namespace {

/// Returns the function's title. A long C++ name loses its template arguments and parameters.
QString shortTitle(const Trace &trace, ValueId function, StepIndex step) {
    constexpr qsizetype shortEnough = 40;
    QString title = functionTitle(trace, function, step);
    if (title.size() <= shortEnough || trace.versionNear(function, step)->demangled == TextId::Empty)
        return title;
    QString name;
    int depth = 0;
    for (const QChar c : std::as_const(title)) {
        if (depth == 0 && name.endsWith("operator"))
            return name + title.sliced(title.lastIndexOf("operator") + qstrlen("operator"));
        depth += c == '<' || c == '(';
        if (depth == 0)
            name += c;
        depth -= c == '>' || c == ')';
    }
    return name;
}

} // namespace

FunctionModel::FunctionModel(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    connect(&selection, &Selection::traceReplaced, this, [this] {
        moduleChanges_ = 0;
        counted_ = StepIndex::Input;
        countModuleChanges();
        reset();
    });
    connect(&selection, &Selection::baselineChanged, this, &FunctionModel::reset);
    connect(&selection, &Selection::traceGrew, this, [this] {
        countModuleChanges();
        if (rowsInTrace() > rows_) {
            beginInsertRows({}, rows_, rowsInTrace() - 1);
            rows_ = rowsInTrace();
            endInsertRows();
        }
    });
    for (const auto signal : {&Selection::traceGrew, &Selection::locationChanged})
        connect(&selection, signal, this, [this] {
            if (rows_ > 0)
                emit dataChanged(index(0, Name), index(rows_ - 1, Size));
        });
}

void FunctionModel::reset() {
    beginResetModel();
    rows_ = rowsInTrace();
    endResetModel();
}

int FunctionModel::rowsInTrace() const {
    if (const RunDiff *diff = selection_.runDiff())
        return int(diff->functionDiffs.size());
    return selection_.trace().hasInput() ? int(selection_.trace().functions().size()) + 1 : 0;
}

void FunctionModel::countModuleChanges() {
    for (; counted_ < selection_.reached(); counted_ = next(counted_))
        moduleChanges_ += changes(selection_.trace()[next(counted_)], ValueId::None);
}

int FunctionModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : rows_;
}

int FunctionModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : Growth + 1;
}

const RunDiff::FunctionDiff *FunctionModel::diffAt(int row) const {
    const RunDiff *diff = selection_.runDiff();
    return diff && row >= 0 && row < std::ssize(diff->functionDiffs) ? &diff->functionDiffs[row] : nullptr;
}

ValueId FunctionModel::functionAt(int row) const {
    if (const RunDiff::FunctionDiff *entry = diffAt(row))
        return entry->id;
    const std::vector<ValueId> &functions = selection_.trace().functions();
    return row > 0 && row <= std::ssize(functions) ? functions[row - 1] : ValueId::None;
}

int FunctionModel::rowOf(ValueId function) const {
    if (const RunDiff *diff = selection_.runDiff())
        return int(std::ranges::find(diff->functionDiffs, function, &RunDiff::FunctionDiff::id) -
                   diff->functionDiffs.begin());
    const std::vector<ValueId> &functions = selection_.trace().functions();
    return function == ValueId::None ? 0
                                     : int(std::ranges::find(functions, function) - functions.begin()) + 1;
}

QVariant FunctionModel::differenceData(const QModelIndex &index, int role) const {
    using enum RunDiff::Status;
    const RunDiff::FunctionDiff *entry = diffAt(index.row());
    if (!entry)
        return {};
    const int growth = entry->size - entry->baselineSize;
    const Theme &theme = appearance_.theme();
    if (role == SortRole)
        return index.column() == Growth ? growth : entry->lines;
    if (role == Qt::DisplayRole && index.column() == Growth)
        return entry->differs() || growth != 0 ? signedNumber(growth) : QString();
    if (role == Qt::DisplayRole)
        return QStringList{"=", QStringLiteral("%L1").arg(entry->lines), tr("new"), tr("gone")}.value(
            number(entry->status));
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && index.column() == Difference)
        return std::array{theme.dimText, theme.changed, theme.added, theme.removed}.at(number(entry->status));
    if (role != Qt::ToolTipRole)
        return {};
    const Comparison::Counts &counts = entry->counts;
    const QString verdict = entry->status == Same             ? tr("It ends the same in both runs")
                            : entry->status == OnlyInRun      ? tr("Only this run ends with it")
                            : entry->status == OnlyInBaseline ? tr("Only the baseline ends with it")
                            : entry->id == ValueId::None
                                ? tr("Globals or declarations differ")
                                : tr("%L1 added, %L2 removed, %L3 changed, %L4 moved")
                                      .arg(counts.added)
                                      .arg(counts.removed)
                                      .arg(counts.changed)
                                      .arg(counts.moved);
    return plainTooltip(tr("%1\nInstructions: %L2 in the baseline, %L3 in this run")
                            .arg(verdict)
                            .arg(entry->baselineSize)
                            .arg(entry->size));
}

QVariant FunctionModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid())
        return {};
    if (index.column() >= Difference)
        return differenceData(index, role);
    if (role == SortRole)
        role = Qt::DisplayRole;
    const RunDiff::FunctionDiff *entry = diffAt(index.row());
    const bool inBaseline = entry && isForeign(entry->id);
    const Trace &trace = inBaseline ? *selection_.baseline()->trace : selection_.trace();
    const ValueId function = inBaseline ? entry->baselineId : functionAt(index.row());
    const StepIndex step = inBaseline ? trace.latest() : selection_.step();
    if (role == Qt::DisplayRole && index.column() == Name)
        return shortTitle(trace, function, step);
    if (role == Qt::DisplayRole && index.column() == Size)
        return sizeAt(trace, function, step);
    if (role == Qt::DisplayRole) {
        const auto history = trace.history(function);
        return history.empty() ? moduleChanges_
                               : int(history.size()) - (history.front().step == StepIndex::Input);
    }
    if (role == SearchRole || role == Qt::ToolTipRole) {
        QStringList names = {functionTitle(trace, function, step), displayName(trace.nameAt(function, step))};
        names.removeDuplicates();
        return role == SearchRole ? names.join('\n') : plainTooltip(names.join('\n').trimmed());
    }
    const bool absent = function != ValueId::None && !trace.versionAt(function, step);
    if (role == Qt::TextAlignmentRole && index.column() != Name)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && absent)
        return appearance_.theme().dimText;
    if (role != Qt::FontRole || index.column() != Name)
        return {};
    QFont font;
    font.setStrikeOut(inBaseline || (absent && !trace.history(function).empty() &&
                                     trace.history(function).front().step <= step));
    if (selection_.comparesRuns())
        font.setBold(entry && entry->differs());
    else
        font.setBold(!selection_.isWholeRun() && !inBaseline &&
                     trace.versionAt(function, selection_.base()) != trace.versionAt(function, step));
    return font;
}

QVariant FunctionModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return QStringList{tr("Name"), tr("Changes"), tr("Size"), tr("Differs"), tr("Size ±")}.value(section);
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole)
        return QStringList{tr("Bold: changed by this step. Struck out: gone by this step."),
                           tr("The steps that changed it"), tr("Its instructions at this step"),
                           tr("The lines in which its result differs from the baseline's"),
                           tr("How many more instructions it ends with than in the baseline")}
            .value(section);
    return {};
}

} // namespace irscope
