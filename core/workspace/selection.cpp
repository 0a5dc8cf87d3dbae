#include "workspace/selection.h"

#include "analysis/diff/structure.h"
#include "pipeline/edit.h"
#include "workspace/baseline.h"
#include "workspace/diff_job.h"

#include <QFileInfo>
#include <QThreadPool>

#include <algorithm>

namespace irscope {
namespace {

/// Freeing a large trace, or the comparisons of its functions, would block the GUI thread.
void freeInBackground(std::shared_ptr<const void> old) {
    if (old)
        QThreadPool::globalInstance()->start([old = std::move(old)] {});
}

} // namespace

bool changes(const Step &step, ValueId function) {
    if (function == ValueId::None)
        return !step.changed.empty() || step.changedWithoutDump;
    return std::ranges::count(step.changed, function) > 0 ||
           (step.changedWithoutDump && std::ranges::count(step.start.functions, function) > 0);
}

bool concerns(const Step &step, ValueId function) {
    return function == ValueId::None || step.start.level == Level::Module ||
           std::ranges::count(step.start.functions, function) > 0 || changes(step, function);
}

Selection::Selection(Document &document) : document_(document) {
    connect(&document, &Document::opened, this, &Selection::reset);
    connect(&document, &Document::runStarted, this, &Selection::saveRerunTarget);
    connect(&document, &Document::progressed, this, &Selection::syncWithRun);
    connect(&document, &Document::finished, this, &Selection::syncWithRun);
}

Selection::~Selection() = default;

ValueId Selection::function() const {
    return isForeign(function_) ? ValueId::None : function_;
}

bool Selection::isCurrent() const {
    return document_.run() && document_.run()->trace() == trace_;
}

StepIndex Selection::base() const {
    return pinnedBase_.value_or(wholeRun_ ? StepIndex::Input : previous(step_));
}

ComparisonSide Selection::before() const {
    if (comparesRuns_)
        return {*baseline_->trace, baselineStep_, match().idBefore(function_), true};
    return {*trace_, base(), function_};
}

QString Selection::titleOf(const ComparisonSide &side) const {
    QString step =
        side.step == StepIndex::Input
            ? tr("the input")
            : tr("step %1 (%2)")
                  .arg(number(side.step))
                  .arg(QString::fromStdString(side.trace[side.trace[side.step].start.pass]).simplified());
    if (!comparesRuns_)
        return step;
    QString run = side.isBaseline ? tr("the baseline") : tr("this run");
    const QFileInfo old(QString::fromStdString(baseline_->input.name));
    const QFileInfo now(QString::fromStdString(document_.input().name));
    if (const QFileInfo &file = side.isBaseline ? old : now; old.filePath() != now.filePath())
        run = (old.fileName() == now.fileName() || file.path() == "/dev" ? file.filePath() : file.fileName())
                  .simplified();
    if (!wholeRun_)
        return tr("%1 at %2").arg(run, step);
    return side.trace[side.step].failed ? tr("%1, stopped at %2").arg(run, step) : run;
}

StructureMatch &Selection::match() const {
    if (!match_ || match_->before().step != baselineStep_ || match_->after().step != step_)
        match_ = std::make_unique<StructureMatch>(TraceSnapshot{*baseline_->trace, baselineStep_},
                                                  TraceSnapshot{*trace_, step_});
    return *match_;
}

std::shared_ptr<const Comparison> Selection::comparison() {
    if (const RunDiff::FunctionDiff *diff =
            !comparison_ && comparesRuns_ && wholeRun_ && runDiff_ ? runDiff_->find(function_) : nullptr)
        comparison_ = diff->comparison;
    if (!comparison_)
        comparison_ = std::make_shared<Comparison>(
            comparesRuns_ ? match().compare(function_) : compare(*trace_, function_, base(), step_));
    return comparison_;
}

bool Selection::isBusy() const {
    return job_ && !job_->result();
}

void Selection::setBaseline(std::shared_ptr<const Baseline> baseline) {
    const bool wasComparing = stopComparingRuns();
    match_.reset();
    job_.reset();
    freeInBackground(std::move(runDiff_));
    comparison_.reset();
    auto old = std::exchange(baseline_, std::move(baseline));
    if (trace_->hasInput() && !(isCurrent() && document_.run()->isRunning()))
        startDiff(trace_, reached_);
    emit baselineChanged();
    if (wasComparing)
        notifyLocationChanged();
    syncWithRun();
    freeInBackground(std::move(old));
}

void Selection::compareResults() {
    if (!baseline_ || (comparesRuns_ && wholeRun_))
        return;
    comparesRuns_ = wholeRun_ = true;
    baselineStep_ = baseline_->trace->latest();
    step_ = reached_;
    pinnedBase_.reset();
    notifyLocationChanged();
}

void Selection::compareAt(const Divergence &divergence) {
    comparesRuns_ = true;
    wholeRun_ = false;
    baselineStep_ = divergence.baselineStep;
    step_ = divergence.step;
    pinnedBase_.reset();
    if (std::exchange(function_, divergence.function) != divergence.function)
        block_ = value_ = ValueId::None;
    comparison_ = divergence.comparison;
    if (!isCurrent())
        saveRerunTarget();
    emit locationChanged();
}

bool Selection::stopComparingRuns() {
    for (ValueId *id : {&function_, &block_, &value_})
        if (isForeign(*id))
            *id = ValueId::None;
    return std::exchange(comparesRuns_, false);
}

void Selection::startDiff(const std::shared_ptr<const Trace> &trace, StepIndex reached) {
    if (baseline_ && !(job_ && job_->isOf(*trace)))
        job_ = std::make_unique<DiffJob>(baseline_->trace, trace, reached, [this] { diffArrived(); });
}

void Selection::diffArrived() {
    if (job_->isOf(*trace_)) {
        runDiff_ = job_->result();
        emit baselineChanged();
    } else {
        syncWithRun();
    }
}

void Selection::notifyLocationChanged() {
    comparison_.reset();
    if (!isCurrent())
        saveRerunTarget();
    emit locationChanged();
}

void Selection::goTo(StepIndex step) {
    step = std::min(step, reached_);
    if (!stopComparingRuns() && step == step_ && !wholeRun_)
        return;
    step_ = step;
    wholeRun_ = false;
    notifyLocationChanged();
}

void Selection::reveal(StepIndex index) {
    stopComparingRuns();
    const Step &step = (*trace_)[std::min(index, reached_)];
    const auto isFunction = [&](ValueId id) { return trace_->isFunctionAround(id, index); };
    const auto changed = std::ranges::find_if(step.changed, isFunction);
    const ValueId old = function_;
    if (changed != step.changed.end() && std::ranges::count(step.changed, function_) == 0)
        function_ = *changed;
    else if (changed == step.changed.end() && !step.changed.empty())
        function_ = ValueId::None;
    else if (!concerns(step, function_) && !step.start.functions.empty())
        function_ = step.start.functions.front();
    if (function_ != old)
        block_ = value_ = ValueId::None;
    step_ = std::min(index, reached_);
    wholeRun_ = false;
    notifyLocationChanged();
}

void Selection::showWholeRun() {
    if (!stopComparingRuns() && wholeRun_)
        return;
    wholeRun_ = true;
    step_ = reached_;
    notifyLocationChanged();
}

void Selection::pinBase(std::optional<StepIndex> base) {
    if (std::exchange(pinnedBase_, base) == base)
        return;
    stopComparingRuns();
    notifyLocationChanged();
}

void Selection::setFunction(ValueId function) {
    if ((isForeign(function) && !baseline_) || std::exchange(function_, function) == function)
        return;
    block_ = value_ = ValueId::None;
    if (isForeign(function) && !comparesRuns_)
        compareResults();
    else
        notifyLocationChanged();
}

void Selection::focus(ValueId block, ValueId value, std::vector<ValueId> highlighted) {
    if (block == block_ && value == value_ && highlighted == highlighted_)
        return;
    highlighted_ = std::move(highlighted);
    block_ = block;
    value_ = value;
    emit focusChanged();
}

void Selection::reset() {
    const auto old = std::exchange(trace_, std::make_shared<Trace>());
    reached_ = step_ = StepIndex::Input;
    wholeRun_ = true;
    pinnedBase_.reset();
    function_ = block_ = value_ = ValueId::None;
    comparison_.reset();
    comparesRuns_ = false;
    match_.reset();
    job_.reset();
    runDiff_.reset();
    const auto oldBaseline = std::exchange(baseline_, nullptr);
    emit traceReplaced();
    if (oldBaseline)
        emit baselineChanged();
    emit locationChanged();
}

void Selection::saveRerunTarget() {
    rerunTarget_ = {};
    const Pipeline &pipeline = document_.settings().pipeline;
    if (wholeRun_ || comparesRuns_ || step_ == StepIndex::Input || pipeline.source != source_)
        return;
    constexpr std::size_t maxFallbacks = 12;
    const auto consider = [&](StepIndex index) {
        const Step &step = (*trace_)[index];
        if ((index == step_ || changes(step, function_)) &&
            (!pipeline.expanded || step.start.runReason == RunReason::Edit ||
             willRun(pipeline, step.start.node)))
            rerunTarget_.steps.push_back(trace_->keyOf(index));
    };
    for (StepIndex index = step_; index <= reached_ && rerunTarget_.steps.size() < maxFallbacks / 2;
         index = next(index))
        consider(index);
    for (StepIndex index = previous(step_);
         index != StepIndex::Input && rerunTarget_.steps.size() < maxFallbacks; index = previous(index))
        consider(index);
    if (!rerunTarget_.steps.empty())
        rerunTarget_.wanted = rerunTarget_.steps.front();
}

void Selection::syncWithRun() {
    const Run *run = document_.run();
    if (!run)
        return;
    if (isCurrent()) {
        if (!run->isRunning())
            startDiff(trace_, run->reached());
        if (std::exchange(reached_, run->reached()) == reached_)
            return;
        const StepIndex old = std::exchange(step_, wholeRun_ ? reached_ : step_);
        emit traceGrew();
        if (function_ == ValueId::None
                ? old != step_
                : trace_->versionAt(function_, old) != trace_->versionAt(function_, step_))
            comparison_.reset();
        if (old != step_)
            emit locationChanged();
        return;
    }
    const Trace &fresh = *run->trace();
    // After a typing mistake in the file or the pipeline, the last good run is still shown.
    const bool failedBeforeFirstStep = run->failure() && fresh.latest() == StepIndex::Input;
    if (!fresh.hasInput() || (failedBeforeFirstStep && trace_->hasInput())) {
        if (!run->isRunning() && trace_->hasInput() && !runDiff_)
            startDiff(trace_, reached_);
        return;
    }
    if (!run->isRunning())
        startDiff(run->trace(), run->reached());
    // Wait for the diff with the baseline, so that it appears together with the new result.
    if (comparesRuns_ && trace_->hasInput() && isBusy())
        return;
    std::optional<StepIndex> found;
    if (!rerunTarget_.steps.empty()) {
        found = fresh.find(rerunTarget_.wanted, next(rerunTarget_.searched));
        rerunTarget_.searched = found ? previous(*found) : fresh.latest();
    }
    for (StepKey key : rerunTarget_.steps)
        if (!found && !run->isRunning())
            found = fresh.find(key);
    const bool atInput = !wholeRun_ && !comparesRuns_ && step_ == StepIndex::Input;
    if (!trace_->hasInput() || atInput || !run->isRunning() || (found && *found <= run->reached()))
        switchToRun(*run, atInput ? StepIndex::Input : found);
}

void Selection::switchToRun(const Run &run, std::optional<StepIndex> found) {
    const ValueId inBaseline = comparesRuns_ ? before().function : ValueId::None;
    match_.reset();
    auto old = std::exchange(trace_, run.trace());
    freeInBackground(std::exchange(runDiff_, job_ && job_->isOf(*trace_) ? job_->result() : nullptr));
    if (baseline_)
        baselineStep_ = baseline_->trace->latest();
    const StepIndex oldStep = step_;
    const bool samePipeline = std::exchange(source_, document_.settings().pipeline.source) == source_;
    reached_ = run.reached();
    wholeRun_ = !found;
    step_ = found.value_or(reached_);
    if (pinnedBase_ && *pinnedBase_ != StepIndex::Input) {
        StepKey key = old->keyOf(*pinnedBase_);
        pinnedBase_ = samePipeline ? trace_->find(key) : std::nullopt;
        if (pinnedBase_ > reached_)
            pinnedBase_.reset();
    }

    const Result<ValueId> same = trace_->findFunction(old->nameAt(function_, oldStep), step_);
    const bool keepsOutline = old->hasInput() && function_ == ValueId::None;
    function_ = keepsOutline ? ValueId::None : old->hasInput() && same ? *same : firstFunction();
    if (inBaseline != ValueId::None && !isForeign(inBaseline))
        function_ = match().idAfter(inBaseline);
    const std::shared_ptr<const Comparison> shown = std::exchange(comparison_, nullptr);
    const ValueId oldBlock = std::exchange(block_, ValueId::None);
    value_ = ValueId::None;
    if (shown && oldBlock != ValueId::None) {
        const auto was = std::ranges::find(shown->after.blocks, oldBlock, &ListedBlock::id);
        for (const ListedBlock &block : comparison()->after.blocks)
            if (was != shown->after.blocks.end() && block.name == was->name)
                block_ = block.id;
    }
    emit traceReplaced();
    emit locationChanged();
    freeInBackground(std::move(old));
}

ValueId Selection::firstFunction() const {
    return trace_->functions().empty() ? ValueId::None : trace_->functions().front();
}

} // namespace irscope
