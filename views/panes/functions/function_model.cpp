#include "views/panes/functions/function_model.h"

#include "analysis/diff/structure.h"
#include "analysis/functions/origin.h"
#include "demangle/readable_names.h"
#include "views/widgets/function_name.h"
#include "views/widgets/widgets.h"
#include "workspace/baseline.h"

namespace irscope {

FunctionModel::FunctionModel(Selection &selection, const Appearance &appearance, QObject *parent)
    : QAbstractTableModel(parent), selection_(selection), appearance_(appearance) {
    connect(&selection, &Selection::traceReplaced, this, [this] {
        moduleChanges_ = 0;
        counted_ = StepIndex::Input;
        countModuleChanges();
        reset();
    });
    connect(&appearance, &Appearance::changed, this, &FunctionModel::reset);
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
    infos_.clear();
    rows_ = rowsInTrace();
    endResetModel();
}

int FunctionModel::rowsInTrace() const {
    if (const RunDiff *diff = diffOfAllFunctions(selection_))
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
    const RunDiff *diff = diffOfAllFunctions(selection_);
    return diff && row >= 0 && row < std::ssize(diff->functionDiffs) ? &diff->functionDiffs[row] : nullptr;
}

ValueId FunctionModel::functionAt(int row) const {
    if (const RunDiff::FunctionDiff *entry = diffAt(row))
        return entry->id;
    const std::vector<ValueId> &functions = selection_.trace().functions();
    return row > 0 && row <= std::ssize(functions) ? functions[row - 1] : ValueId::None;
}

int FunctionModel::rowOf(ValueId function) const {
    if (const RunDiff *diff = diffOfAllFunctions(selection_))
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

ComparisonSide FunctionModel::sideAt(int row) const {
    if (const RunDiff::FunctionDiff *entry = diffAt(row); entry && isForeign(entry->id)) {
        const Trace &trace = *selection_.baseline()->trace;
        return {trace, trace.latest(), entry->baselineId, true};
    }
    return {selection_.trace(), selection_.step(), functionAt(row)};
}

const FunctionModel::RowInfo &FunctionModel::infoAt(int row) const {
    if (row < std::ssize(infos_))
        return infos_[row];
    std::vector<std::string> symbols;
    symbols.reserve(rows_);
    for (int each = 0; each < rows_; ++each) {
        const ComparisonSide side = sideAt(each);
        symbols.push_back(side.trace.nameAt(side.function, side.step));
    }
    const std::vector<std::string> names =
        appearance_.readable().shortNames ? readableNames(symbols) : symbols;
    for (int each = int(infos_.size()); each < rows_; ++each) {
        const ComparisonSide side = sideAt(each);
        infos_.push_back(
            {displayName(symbols[each]),
             names[each] == symbols[each] ? functionName(appearance_, side.trace, side.function, side.step)
                                          : displayName(names[each]),
             displayName(fullName(symbols[each])), isLibraryFunction(side.trace, side.function)});
    }
    return infos_.at(row);
}

FunctionModel::Group FunctionModel::groupAt(int row) const {
    if (infoAt(row).isLibrary)
        return Group::Library;
    const ComparisonSide side = sideAt(row);
    if (side.function == ValueId::None || side.isBaseline)
        return Group::Own;
    const Version *last = side.trace.versionAt(side.function, selection_.reached());
    return last && last->kind == Version::Kind::Function ? Group::Own : Group::Deleted;
}

bool FunctionModel::matches(int row, const QString &text) const {
    const RowInfo &info = infoAt(row);
    return info.shortName.contains(text, Qt::CaseInsensitive) ||
           info.fullName.contains(text, Qt::CaseInsensitive) ||
           info.symbol.contains(text, Qt::CaseInsensitive);
}

bool FunctionModel::isNamed(int row, const QString &text) const {
    return !text.isEmpty() && (infoAt(row).shortName == text || infoAt(row).symbol == text);
}

QFont FunctionModel::fontAt(int row) const {
    const auto [trace, step, function, inBaseline] = sideAt(row);
    QFont font;
    if (selection_.comparesRuns())
        font.setBold(diffAt(row) && diffAt(row)->differs());
    else
        font.setBold(!selection_.isWholeRun() && !inBaseline &&
                     trace.changesBetween(function, selection_.base(), step));
    return font;
}

QVariant FunctionModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid())
        return {};
    const int row = index.row();
    if (index.column() >= Difference)
        return differenceData(index, role);
    if (role == Qt::ToolTipRole) {
        QStringList names = {infoAt(row).fullName, infoAt(row).symbol};
        names.removeDuplicates();
        return row == 0 ? tr("Globals, declarations and the headers of functions")
                        : plainTooltip(names.join('\n'));
    }
    if (role == Qt::TextAlignmentRole && index.column() >= Changes)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && groupAt(row) != Group::Own)
        return appearance_.theme().dimText;
    if (role == Qt::FontRole && index.column() == Name)
        return fontAt(row);
    if (role != Qt::DisplayRole && role != SortRole)
        return {};
    if (index.column() == Name)
        return infoAt(row).shortName;
    if (index.column() == Note)
        return QStringList{QString(), tr("deleted"), tr("library")}.value(number(groupAt(row)));
    const ComparisonSide side = sideAt(row);
    if (index.column() == Size && role == Qt::DisplayRole && row > 0 &&
        !side.trace.versionAt(side.function, side.step))
        return "–";
    if (index.column() == Size)
        return sizeAt(side.trace, side.function, side.step);
    const auto history = side.trace.history(side.function);
    return history.empty() ? moduleChanges_
                           : int(history.size()) - (history.front().step == StepIndex::Input);
}

QVariant FunctionModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole && section >= Changes)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return QStringList{tr("Name"), QString(), tr("Changes"), tr("Size"), tr("Differs"), tr("Size ±")}
            .value(section);
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole)
        return QStringList{tr("Bold: changed by this step"),
                           tr("Whether it is from a library, or deleted by the end of the run"),
                           tr("The steps that changed it"),
                           tr("Its instructions at this step; a dash if it does not exist now"),
                           tr("The lines in which its result differs from the baseline's"),
                           tr("How many more instructions it ends with than in the baseline")}
            .value(section);
    return {};
}

} // namespace irscope
