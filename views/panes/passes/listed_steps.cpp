#include "views/panes/passes/listed_steps.h"

#include "analysis/runs/run_diff.h"
#include "views/widgets/widgets.h"

#include <QAction>

namespace irscope {

ListedSteps::ListedSteps(Selection &selection)
    : selection_(selection),
      missed_(named("listMissed", new QAction(tr("Also list &missed optimisations"), this))),
      all_(named("allSteps", new QAction(tr("Also list steps that changed n&othing"), this))) {
    for (QAction *option : options()) {
        option->setCheckable(true);
        connect(option, &QAction::toggled, this, &ListedSteps::rebuild);
    }
    connect(&selection, &Selection::traceReplaced, this, &ListedSteps::rebuild);
    connect(&selection, &Selection::baselineChanged, this, &ListedSteps::rebuild);
    connect(&selection, &Selection::locationChanged, this, [this] {
        if (function_ != selection_.after().function)
            rebuild();
    });
    connect(&selection, &Selection::traceGrew, this, [this] {
        const std::size_t count = steps_.size();
        scan();
        if (steps_.size() != count)
            emit grew();
    });
}

bool ListedSteps::lists(StepIndex index) const {
    const Trace &trace = selection_.trace();
    const Step &step = trace[index];
    if (step.failed || changes(step, function_) || index == divergence_ ||
        step.validationError != trace[previous(index)].validationError)
        return true;
    if (!concerns(step, function_))
        return false;
    const auto isWanted = [&](const Remark &remark) {
        return !remark.fromLlvm || (missed_->isChecked() && remark.kind == Remark::Kind::Missed &&
                                    (function_ == ValueId::None || remark.functionId == function_));
    };
    const Trace::StepOutput &output = trace.outputOf(index);
    return all_->isChecked() || step.skipped() || !output.output.empty() ||
           std::ranges::any_of(output.remarks, isWanted);
}

void ListedSteps::scan() {
    while (scanned_ < selection_.reached()) {
        scanned_ = next(scanned_);
        if (lists(scanned_))
            steps_.push_back(scanned_);
    }
}

void ListedSteps::rebuild() {
    function_ = selection_.after().function;
    const RunDiff::FunctionDiff *entry =
        selection_.runDiff() ? selection_.runDiff()->find(function_) : nullptr;
    divergence_ = entry && entry->divergence ? std::optional(entry->divergence->step) : std::nullopt;
    scanned_ = StepIndex::Input;
    steps_.assign(selection_.trace().hasInput() ? 1 : 0, StepIndex::Input);
    scan();
    emit rebuilt();
}

void ListedSteps::setFilter(const QString &text) {
    filter_ = text.trimmed();
    emit filterChanged();
}

bool ListedSteps::matches(std::string_view pass) const {
    return QLatin1String(pass.data(), qsizetype(pass.size())).contains(filter_, Qt::CaseInsensitive);
}

bool ListedSteps::matches(StepIndex step) const {
    const Trace &trace = selection_.trace();
    return !isFiltered() || (step != StepIndex::Input && matches(trace[trace[step].start.pass]));
}

void ListedSteps::walk(int direction) {
    const std::ptrdiff_t count = std::ssize(steps_);
    std::ptrdiff_t at = direction > 0
                            ? std::ranges::upper_bound(steps_, selection_.step()) - steps_.begin()
                            : std::ranges::lower_bound(steps_, selection_.step()) - steps_.begin() - 1;
    if (selection_.isWholeRun())
        at = direction > 0 && count > 1 ? 1 : count - 1;
    while (at >= 0 && at < count && !matches(steps_[at]))
        at += direction;
    if (at >= 0 && at < count)
        selection_.goTo(steps_[at]);
    else if (at == count)
        selection_.showWholeRun();
}

} // namespace irscope
