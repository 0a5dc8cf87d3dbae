#include "views/panes/steps/step_model.h"

#include "analysis/runs/run_diff.h"
#include "views/widgets/widgets.h"

namespace irscope {

static QVariant boldFont() {
    QFont font;
    font.setBold(true);
    return font;
}

StepModel::StepModel(Selection &selection, const Appearance &appearance)
    : selection_(selection), appearance_(appearance) {
    connect(&selection, &Selection::traceReplaced, this, &StepModel::rebuild);
    connect(&selection, &Selection::baselineChanged, this, &StepModel::rebuild);
    connect(&selection, &Selection::locationChanged, this, [this] {
        if (function_ != selection_.after().function)
            rebuild();
    });
    connect(&selection, &Selection::traceGrew, this, [this] {
        if (const std::vector<StepIndex> more = takeNewSteps(); !more.empty()) {
            beginInsertRows({}, int(steps_.size()), int(steps_.size() + more.size()) - 1);
            steps_.insert(steps_.end(), more.begin(), more.end());
            endInsertRows();
        }
        emit dataChanged(index(int(steps_.size()), Effect), index(int(steps_.size()), Effect));
    });
}

bool StepModel::lists(StepIndex index) const {
    const Trace &trace = selection_.trace();
    const Step &step = trace[index];
    if (step.failed || changes(step, function_) || index == divergence_)
        return true;
    const auto isWanted = [&](const Remark &remark) {
        return !remark.fromLlvm || (missed_ && remark.kind == Remark::Kind::Missed &&
                                    (function_ == ValueId::None || remark.functionId == function_));
    };
    return concerns(step, function_) &&
           (all_ || step.skipped() || std::ranges::any_of(trace.outputOf(index).remarks, isWanted));
}

std::vector<StepIndex> StepModel::takeNewSteps() {
    std::vector<StepIndex> listed;
    while (scanned_ < selection_.reached()) {
        scanned_ = next(scanned_);
        if (lists(scanned_))
            listed.push_back(scanned_);
    }
    return listed;
}

void StepModel::rebuild() {
    beginResetModel();
    function_ = selection_.after().function;
    hasBaseline_ = selection_.baseline();
    const RunDiff::FunctionDiff *entry =
        selection_.runDiff() ? selection_.runDiff()->find(function_) : nullptr;
    divergence_ = entry && entry->divergence ? std::optional(entry->divergence->step) : std::nullopt;
    scanned_ = StepIndex::Input;
    steps_ = takeNewSteps();
    if (selection_.trace().hasInput())
        steps_.insert(steps_.begin(), StepIndex::Input);
    endResetModel();
}

void StepModel::setListsAll(bool all) {
    all_ = all;
    rebuild();
}

void StepModel::setListsMissed(bool missed) {
    missed_ = missed;
    rebuild();
}

int StepModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() || steps_.empty() ? 0 : int(steps_.size()) + 1 + hasBaseline_;
}

int StepModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : 3;
}

int StepModel::currentRow() const {
    if (selection_.isWholeRun())
        return steps_.empty() ? -1 : int(steps_.size()) + selection_.comparesRuns();
    if (selection_.comparesRuns())
        return -1;
    const auto at = std::ranges::lower_bound(steps_, selection_.step());
    return at != steps_.end() && *at == selection_.step() ? int(at - steps_.begin()) : -1;
}

void StepModel::goToRow(int row) {
    if (row > std::ssize(steps_))
        selection_.compareResults();
    else if (row == std::ssize(steps_))
        selection_.showWholeRun();
    else if (row >= 0 && row < std::ssize(steps_))
        selection_.goTo(steps_[row]);
}

void StepModel::walk(int direction) {
    const int count = int(steps_.size());
    if (selection_.isWholeRun())
        goToRow(direction < 0 ? count - 1 : std::min(1, count - 1));
    else if (direction > 0)
        goToRow(int(std::ranges::upper_bound(steps_, selection_.step()) - steps_.begin()));
    else
        goToRow(int(std::ranges::lower_bound(steps_, selection_.step()) - steps_.begin()) - 1);
}

QString StepModel::effectOf(StepIndex index) const {
    const Trace &trace = selection_.trace();
    const Step &step = trace[index];
    if (index == StepIndex::Input)
        return QString::number(sizeAt(trace, function_, index));
    if (step.failed)
        return tr("failed");
    if (step.skipped())
        return tr("skipped");
    if (!changes(step, function_))
        return tr("no change");
    if (step.changedWithoutDump && step.changed.empty())
        return tr("no dump");
    if (function_ != ValueId::None &&
        !(trace.versionAt(function_, index) && trace.versionAt(function_, previous(index))))
        return trace.versionAt(function_, index) ? tr("created") : tr("removed");
    return signedNumber(sizeAt(trace, function_, index) - sizeAt(trace, function_, previous(index)));
}

QVariant StepModel::comparisonData(int column, int role) const {
    const RunDiff::FunctionDiff *entry =
        selection_.runDiff() ? selection_.runDiff()->find(function_) : nullptr;
    if (role == Qt::DisplayRole && column == Pass)
        return tr("Against baseline");
    if (role == Qt::DisplayRole && column == Effect && entry)
        return entry->differs() || entry->size != entry->baselineSize
                   ? signedNumber(entry->size - entry->baselineSize)
                   : tr("same");
    if (role == Qt::TextAlignmentRole && column != Pass)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    return role == Qt::FontRole ? boldFont() : QVariant();
}

QVariant StepModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid())
        return {};
    if (index.row() > std::ssize(steps_))
        return comparisonData(index.column(), role);
    const Trace &trace = selection_.trace();
    const bool isWhole = index.row() == std::ssize(steps_);
    const StepIndex at = isWhole ? selection_.reached() : steps_[index.row()];
    const Step &step = trace[at];
    const bool isStep = !isWhole && at != StepIndex::Input;
    const Theme &theme = appearance_.theme();

    if (role == Qt::DisplayRole && index.column() == Number)
        return isWhole ? QString() : QString::number(number(at));
    if (role == Qt::DisplayRole && index.column() == Effect)
        return isWhole
                   ? signedNumber(sizeAt(trace, function_, at) - sizeAt(trace, function_, StepIndex::Input))
                   : effectOf(at);
    if (role == Qt::DisplayRole && !isStep)
        return isWhole ? tr("Whole run") : tr("Input");
    if (role == Qt::DisplayRole) {
        const TextId detail = function_ == ValueId::None && step.start.level != Level::Module
                                  ? step.start.unit
                                  : step.start.loop;
        const std::string pass = (at == divergence_ ? "◆ " : "") + trace[step.start.pass];
        if (step.start.runReason == RunReason::SkippedOptnone)
            return displayName(pass + " · optnone");
        return displayName(pass + (detail == TextId::Empty ? "" : " · " + trace[detail]));
    }
    if (role == Qt::ToolTipRole && isStep)
        return plainTooltip(
            tr("%1 on %2").arg(displayName(trace[step.start.pass]), displayName(trace[step.start.unit])) +
            (at == divergence_ ? tr("\nHere it diverges from the baseline") : QString()));
    if (role == Qt::TextAlignmentRole && index.column() != Pass)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::ForegroundRole && isStep && (step.failed || step.skipped()))
        return step.failed ? theme.removed : theme.changed;
    if (role == Qt::ForegroundRole && (index.column() == Number || (isStep && !changes(step, function_))))
        return theme.dimText;
    return role == Qt::FontRole && !isStep ? boldFont() : QVariant();
}

QVariant StepModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole && section != Pass)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Step"), tr("Pass"), tr("Size")}.value(section);
}

} // namespace irscope
