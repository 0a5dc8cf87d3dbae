#include "views/functions/function_model.h"

#include "views/common/widgets.h"

namespace irscope {
namespace {

/// A long C++ name without its template arguments and parameters, which would crowd out the name itself.
QString brief(const Trace &trace, ValueId function, StepIndex step) {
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
        beginResetModel();
        rows_ = rowsInTrace();
        moduleChanges_ = 0;
        counted_ = StepIndex::Input;
        countModuleChanges();
        endResetModel();
    });
    connect(&selection, &Selection::traceGrew, this, [this] {
        countModuleChanges();
        if (rowsInTrace() > rows_) {
            beginInsertRows({}, rows_, rowsInTrace() - 1);
            rows_ = rowsInTrace();
            endInsertRows();
        }
    });
    for (const auto signal : {&Selection::traceGrew, &Selection::placeChanged})
        connect(&selection, signal, this, [this] {
            if (rows_ > 0)
                emit dataChanged(index(0, Name), index(rows_ - 1, Size));
        });
}

int FunctionModel::rowsInTrace() const {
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
    return parent.isValid() ? 0 : 3;
}

ValueId FunctionModel::functionAt(int row) const {
    const std::vector<ValueId> &functions = selection_.trace().functions();
    return row > 0 && row <= std::ssize(functions) ? functions[row - 1] : ValueId::None;
}

int FunctionModel::rowOf(ValueId function) const {
    const std::vector<ValueId> &functions = selection_.trace().functions();
    return function == ValueId::None ? 0
                                     : int(std::ranges::find(functions, function) - functions.begin()) + 1;
}

QVariant FunctionModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid())
        return {};
    const Trace &trace = selection_.trace();
    const ValueId function = functionAt(index.row());
    const StepIndex step = selection_.step();
    if (role == Qt::DisplayRole && index.column() == Name)
        return brief(trace, function, step);
    if (role == Qt::DisplayRole && index.column() == Size)
        return sizeAt(trace, function, step);
    if (role == Qt::DisplayRole) {
        const auto history = trace.history(function);
        return history.empty() ? moduleChanges_
                               : int(history.size()) - (history.front().step == StepIndex::Input);
    }
    if (role == SearchRole || role == Qt::ToolTipRole) {
        QStringList names = {functionTitle(trace, function, step), displayed(trace.nameAt(function, step))};
        names.removeDuplicates();
        return role == SearchRole ? names.join('\n') : plainTooltip(names.join('\n').trimmed());
    }
    const bool absent = function != ValueId::None && !trace.versionAt(function, step);
    if (role == Qt::TextAlignmentRole && index.column() != Name)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && absent)
        return appearance_.theme().faint;
    if (role != Qt::FontRole || index.column() != Name)
        return {};
    QFont font;
    font.setStrikeOut(absent && !trace.history(function).empty() &&
                      trace.history(function).front().step <= step);
    font.setBold(!selection_.isWholeRun() &&
                 trace.versionAt(function, selection_.base()) != trace.versionAt(function, step));
    return font;
}

QVariant FunctionModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return QStringList{tr("Name"), tr("Changes"), tr("Size")}.value(section);
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole)
        return QStringList{tr("Bold: changed by this step. Struck out: gone by this step."),
                           tr("The steps that changed it"), tr("Its instructions at this step")}
            .value(section);
    return {};
}

} // namespace irscope
