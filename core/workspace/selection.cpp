#include "workspace/selection.h"

#include "analysis/diff/structure.h"
#include "analysis/functions/origin.h"
#include "analysis/runs/run_diff.h"
#include "demangle/readable_names.h"
#include "toolchain/compiler_command.h"
#include "workspace/baseline.h"
#include "workspace/last_optimised.h"

#include <QFileInfo>

#include <algorithm>

namespace irscope {
namespace {

/// Returns the last step up to the side's own that changed its function, or the input if none did.
StepIndex lastChangeOf(const ComparisonSide &side) {
    StepIndex step = side.step;
    while (step != StepIndex::Input && !changes(side.trace[step], side.function))
        step = previous(step);
    return step;
}

/// Starts comparing the result of a finished run with the baseline's, if there is a baseline.
void startDiff(RunComparison &runs, const std::shared_ptr<const Trace> &trace, StepIndex reached,
               const Settings &settings) {
    if (const Baseline *baseline = runs.baseline())
        runs.startDiff(trace, resultOfRun(*baseline, settings, *trace, reached),
                       resultOfBaseline(*baseline, settings));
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
    if (comparesRuns())
        return {*baseline()->trace, *runs_.shownStep, match().idBefore(function_), true};
    return {*trace_, base(), function_};
}

QString Selection::titleOf(const ComparisonSide &side) const {
    const bool isPrevious = !comparesRuns() && !pinnedBase_ && side.step < step_;
    const StepIndex index = isPrevious ? lastChangeOf(side) : side.step;
    QString step =
        index == StepIndex::Input
            ? tr("the input")
            : tr("step %1 (%2)")
                  .arg(number(index))
                  .arg(QString::fromStdString(side.trace[side.trace[index].start.pass]).simplified());
    if (!comparesRuns())
        return step;
    QString run = side.isBaseline ? tr("the baseline") : tr("this run");
    const QFileInfo old(QString::fromStdString(baseline()->input.name));
    const QFileInfo now(QString::fromStdString(document_.input().name));
    if (const QFileInfo &file = side.isBaseline ? old : now; old.filePath() != now.filePath())
        run = (old.fileName() == now.fileName() || file.path() == "/dev" ? file.filePath() : file.fileName())
                  .simplified();
    else if (const Settings &settings = side.isBaseline ? baseline()->settings : document_.settings();
             document_.input().isSource() && document_.input().language() == Language::Llvm &&
             baseline()->settings.compiler != document_.settings().compiler)
        run = QString::fromStdString(compilerCommand({.format = document_.input().format}, settings).front())
                  .simplified();
    if (const FunctionPair &pair = runs_.pair(); !pair.inBaseline.empty()) {
        const QString name =
            QString::fromStdString(readableName(side.isBaseline ? pair.inBaseline : pair.inRun));
        run = baseline()->trace == trace_ ? name : tr("%1 in %2").arg(name, run);
    }
    if (!wholeRun_)
        return tr("%1 at %2").arg(run, step);
    return side.trace[side.step].failed ? tr("%1, stopped at %2").arg(run, step) : run;
}

std::shared_ptr<const Comparison> Selection::comparison() {
    if (const RunDiff::FunctionDiff *diff =
            !comparison_ && comparesRuns() && wholeRun_ && runDiff() ? runDiff()->find(function_) : nullptr)
        comparison_ = diff->comparison;
    if (!comparison_)
        comparison_ = std::make_shared<Comparison>(
            comparesRuns() ? match().compare(function_) : compare(*trace_, function_, base(), step_));
    return comparison_;
}

std::shared_ptr<const Comparison> Selection::comparison(ReadableOptions options) {
    std::shared_ptr<const Comparison> exact = comparison();
    if (options == ReadableOptions())
        return exact;
    if (readable_.source.lock() != exact || readable_.options != options)
        readable_ = {exact, options, std::make_shared<Comparison>(readable(*exact, options))};
    return readable_.result;
}

void Selection::setBaseline(std::shared_ptr<const Baseline> baseline) {
    const bool wasComparing = stopComparingRuns();
    comparison_.reset();
    auto old = runs_.setBaseline(std::move(baseline));
    if (trace_->hasInput() && !(isCurrent() && document_.run()->isRunning()))
        startDiff(runs_, trace_, reached_, document_.settings());
    emit baselineChanged();
    if (wasComparing)
        notifyLocationChanged();
    syncWithRun();
    freeInBackground(std::move(old));
}

void Selection::compareResults() {
    if (!baseline() || (comparesRuns() && wholeRun_))
        return;
    wholeRun_ = true;
    runs_.shownStep = resultOfBaseline(*baseline(), document_.settings());
    pinnedBase_.reset();
    notifyLocationChanged();
}

void Selection::setPair(FunctionPair pair) {
    if (pair == runs_.pair())
        return;
    runs_.setPair(std::move(pair));
    comparison_.reset();
    if (!(isCurrent() && document_.run()->isRunning()))
        startDiff(runs_, trace_, reached_, document_.settings());
    emit baselineChanged();
}

void Selection::setExactSpelling(bool isExact) {
    runs_.setExact(isExact);
    if (trace_->hasInput() && !(isCurrent() && document_.run()->isRunning()))
        startDiff(runs_, trace_, reached_, document_.settings());
    emit baselineChanged();
    notifyLocationChanged();
}

void Selection::compareWithFunction(const std::string &name) {
    setPair({name, name.empty() ? "" : trace_->nameAt(function(), step_)});
    compareResults();
    notifyLocationChanged();
}

void Selection::compareAt(const Divergence &divergence) {
    wholeRun_ = false;
    runs_.shownStep = divergence.baselineStep;
    step_ = divergence.step;
    pinnedBase_.reset();
    // Changing the function clears the function pair, which frees `divergence`.
    std::shared_ptr<const Comparison> comparison = divergence.comparison;
    changeFunction(divergence.function);
    comparison_ = std::move(comparison);
    if (!isCurrent())
        saveRerunTarget();
    emit locationChanged();
}

bool Selection::stopComparingRuns() {
    for (ValueId *id : {&function_, &block_, &value_})
        if (isForeign(*id))
            *id = ValueId::None;
    return std::exchange(runs_.shownStep, std::nullopt).has_value();
}

bool Selection::changeFunction(ValueId function) {
    if (std::exchange(function_, function) == function)
        return false;
    block_ = value_ = ValueId::None;
    setPair({});
    return true;
}

void Selection::diffArrived() {
    if (runs_.adoptDiffOf(*trace_))
        emit baselineChanged();
    else
        syncWithRun();
}

void Selection::findLastOptimised() {
    lastOptimised_ = lastOptimisedStep(*trace_, document_.settings().pipeline, lastOptimised_, reached_);
}

StepIndex Selection::endOfWholeRun() const {
    const bool includesCodeGeneration =
        comparesRuns() ? runs_.shownStep == baseline()->trace->latest() : pinnedBase_ > lastOptimised_;
    return includesCodeGeneration ? reached_ : lastOptimised_;
}

void Selection::notifyLocationChanged() {
    if (wholeRun_)
        step_ = endOfWholeRun();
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
    if (changed != step.changed.end() && std::ranges::count(step.changed, function_) == 0)
        changeFunction(*changed);
    else if (changed == step.changed.end() && !step.changed.empty())
        changeFunction(ValueId::None);
    else if (!concerns(step, function_) && !step.start.functions.empty())
        changeFunction(step.start.functions.front());
    step_ = std::min(index, reached_);
    wholeRun_ = false;
    notifyLocationChanged();
}

void Selection::showWholeRun() {
    if (!stopComparingRuns() && wholeRun_)
        return;
    wholeRun_ = true;
    notifyLocationChanged();
}

void Selection::pinBase(std::optional<StepIndex> base) {
    if (std::exchange(pinnedBase_, base) == base)
        return;
    stopComparingRuns();
    notifyLocationChanged();
}

void Selection::setFunction(ValueId function) {
    if ((isForeign(function) && !baseline()) || !changeFunction(function))
        return;
    if (isForeign(function) && !comparesRuns())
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

std::string Selection::faultOf(StepIndex step) const {
    const auto found = faults_.find(step);
    return found != faults_.end() && faultyTrace_.lock() == trace_ ? found->second : "";
}

void Selection::markFault(const std::shared_ptr<const Trace> &trace, StepIndex step, std::string why) {
    faultyTrace_ = trace;
    faults_[step] = std::move(why);
    emit faultsChanged();
}

void Selection::clearFaults() {
    if (!std::exchange(faults_, {}).empty())
        emit faultsChanged();
}

void Selection::reset() {
    const auto old = std::exchange(trace_, std::make_shared<Trace>());
    reached_ = lastOptimised_ = step_ = StepIndex::Input;
    wholeRun_ = true;
    pinnedBase_.reset();
    function_ = block_ = value_ = ValueId::None;
    comparison_.reset();
    const auto oldBaseline = runs_.setBaseline(nullptr);
    emit traceReplaced();
    if (oldBaseline)
        emit baselineChanged();
    emit locationChanged();
}

void Selection::syncWithRun() {
    const Run *run = document_.run();
    if (!run)
        return;
    if (isCurrent()) {
        if (!run->isRunning())
            startDiff(runs_, trace_, run->reached(), document_.settings());
        if (std::exchange(reached_, run->reached()) == reached_)
            return;
        findLastOptimised();
        const StepIndex old = std::exchange(step_, wholeRun_ ? endOfWholeRun() : step_);
        emit traceGrew();
        if (function_ == ValueId::None ? old != step_ : trace_->changesBetween(function_, old, step_))
            comparison_.reset();
        if (old != step_)
            emit locationChanged();
        return;
    }
    const Trace &fresh = *run->trace();
    // After a typing mistake in the file or the pipeline, the last good run is still shown.
    const bool failedBeforeFirstStep = run->failure() && fresh.latest() == StepIndex::Input;
    if (!fresh.hasInput() || (failedBeforeFirstStep && trace_->hasInput())) {
        if (!run->isRunning() && trace_->hasInput() && !runDiff())
            startDiff(runs_, trace_, reached_, document_.settings());
        return;
    }
    if (!run->isRunning())
        startDiff(runs_, run->trace(), run->reached(), document_.settings());
    // Wait for the diff with the baseline, so that it appears together with the new result.
    if (comparesRuns() && trace_->hasInput() && isBusy())
        return;
    const std::optional<StepIndex> found = rerunTarget_.findIn(*run);
    const bool atInput = !wholeRun_ && !comparesRuns() && step_ == StepIndex::Input;
    if (!trace_->hasInput() || atInput || !run->isRunning() || (found && *found <= run->reached()))
        switchToRun(*run, atInput ? StepIndex::Input : found);
}

void Selection::switchToRun(const Run &run, std::optional<StepIndex> found) {
    const ValueId inBaseline = comparesRuns() ? before().function : ValueId::None;
    auto old = std::exchange(trace_, run.trace());
    runs_.switchTo(*trace_);
    if (comparesRuns())
        runs_.shownStep = resultOfBaseline(*baseline(), document_.settings());
    const StepIndex oldStep = step_;
    const bool samePipeline = std::exchange(source_, document_.settings().pipeline.source) == source_;
    reached_ = run.reached();
    lastOptimised_ = StepIndex::Input;
    findLastOptimised();
    wholeRun_ = !found;
    if (pinnedBase_ && *pinnedBase_ != StepIndex::Input) {
        StepKey key = old->keyOf(*pinnedBase_);
        pinnedBase_ = samePipeline ? trace_->find(key) : std::nullopt;
        if (pinnedBase_ > reached_)
            pinnedBase_.reset();
    }
    step_ = found.value_or(endOfWholeRun());

    const Result<ValueId> same = trace_->findFunction(old->nameAt(function_, oldStep), step_);
    // While the user types, a run may have no function. That does not count as selecting the outline.
    const bool keepsOutline = !old->functions().empty() && function_ == ValueId::None;
    const ValueId first =
        old->hasInput() && (keepsOutline || same) ? ValueId::None : firstOwnFunction(*trace_);
    function_ = keepsOutline ? ValueId::None : old->hasInput() && same ? *same : first;
    if (inBaseline != ValueId::None && !isForeign(inBaseline))
        function_ = match().idAfter(inBaseline);
    const std::shared_ptr<const Comparison> shown = std::exchange(comparison_, nullptr);
    if (!same)
        setPair({});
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

} // namespace irscope
