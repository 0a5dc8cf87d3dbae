#include "document/selection.h"

#include "pipeline/edit.h"

#include <algorithm>

namespace irscope {

bool changes(const Step &step, ValueId function) {
    if (function == ValueId::None)
        return !step.changed.empty() || step.undumped;
    return std::ranges::count(step.changed, function) > 0 ||
           (step.undumped && std::ranges::count(step.start.functions, function) > 0);
}

bool concerns(const Step &step, ValueId function) {
    return function == ValueId::None || step.start.level == Level::Module ||
           std::ranges::count(step.start.functions, function) > 0 || changes(step, function);
}

Selection::Selection(Document &document) : document_(document) {
    connect(&document, &Document::opened, this, &Selection::reset);
    connect(&document, &Document::runStarted, this, &Selection::bookmark);
    connect(&document, &Document::progressed, this, &Selection::follow);
    connect(&document, &Document::finished, this, &Selection::follow);
}

bool Selection::isCurrent() const {
    return document_.run() && document_.run()->trace() == trace_;
}

StepIndex Selection::base() const {
    return pinnedBase_.value_or(wholeRun_ ? StepIndex::Input : previous(step_));
}

Side Selection::before() const {
    return {*trace_, base(), function_};
}

QString Selection::titleOf(const Side &side) const {
    return side.step == StepIndex::Input
               ? tr("the input")
               : tr("step %1 (%2)")
                     .arg(number(side.step))
                     .arg(QString::fromStdString(side.trace[side.trace[side.step].start.pass]).simplified());
}

std::shared_ptr<const Comparison> Selection::comparison() {
    if (!comparison_)
        comparison_ = std::make_shared<Comparison>(compare(*trace_, function_, base(), step_));
    return comparison_;
}

void Selection::moved() {
    comparison_.reset();
    if (!isCurrent())
        bookmark();
    emit placeChanged();
}

void Selection::goTo(StepIndex step) {
    step = std::min(step, reached_);
    if (step == step_ && !wholeRun_)
        return;
    step_ = step;
    wholeRun_ = false;
    moved();
}

void Selection::reveal(StepIndex index) {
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
    moved();
}

void Selection::showWholeRun() {
    if (std::exchange(wholeRun_, true))
        return;
    step_ = reached_;
    moved();
}

void Selection::pinBase(std::optional<StepIndex> base) {
    if (std::exchange(pinnedBase_, base) != base)
        moved();
}

void Selection::setFunction(ValueId function) {
    if (std::exchange(function_, function) == function)
        return;
    block_ = value_ = ValueId::None;
    moved();
}

void Selection::focus(ValueId block, ValueId value) {
    if (block == block_ && value == value_)
        return;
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
    emit traceReplaced();
    emit placeChanged();
}

void Selection::bookmark() {
    bookmark_ = {};
    const Pipeline &pipeline = document_.settings().pipeline;
    if (wholeRun_ || step_ == StepIndex::Input || pipeline.source != source_)
        return;
    constexpr std::size_t mostFallbacks = 12;
    const auto consider = [&](StepIndex index) {
        const Step &step = (*trace_)[index];
        if ((index == step_ || changes(step, function_)) &&
            (!pipeline.opened || willRun(pipeline, step.start.node)))
            bookmark_.steps.push_back(trace_->keyOf(index));
    };
    for (StepIndex index = step_; index <= reached_ && bookmark_.steps.size() < mostFallbacks / 2;
         index = next(index))
        consider(index);
    for (StepIndex index = previous(step_);
         index != StepIndex::Input && bookmark_.steps.size() < mostFallbacks; index = previous(index))
        consider(index);
    if (!bookmark_.steps.empty())
        bookmark_.sought = bookmark_.steps.front();
}

void Selection::follow() {
    const Run *run = document_.run();
    if (!run)
        return;
    if (isCurrent()) {
        if (std::exchange(reached_, run->reached()) == reached_)
            return;
        const StepIndex old = std::exchange(step_, wholeRun_ ? reached_ : step_);
        emit traceGrew();
        if (function_ == ValueId::None
                ? old != step_
                : trace_->versionAt(function_, old) != trace_->versionAt(function_, step_))
            comparison_.reset();
        if (old != step_)
            emit placeChanged();
        return;
    }
    const Trace &fresh = *run->trace();
    // After a typing mistake in the file or the pipeline, the last good run stays on show.
    const bool cameToNothing = run->failure() && fresh.latest() == StepIndex::Input;
    if (!fresh.hasInput() || (cameToNothing && trace_->hasInput()))
        return;
    std::optional<StepIndex> found;
    if (!bookmark_.steps.empty()) {
        found = fresh.find(bookmark_.sought, next(bookmark_.searched));
        bookmark_.searched = found ? previous(*found) : fresh.latest();
    }
    for (StepKey key : bookmark_.steps)
        if (!found && !run->isRunning())
            found = fresh.find(key);
    const bool atInput = !wholeRun_ && step_ == StepIndex::Input;
    if (!trace_->hasInput() || atInput || !run->isRunning() || (found && *found <= run->reached()))
        adopt(*run, atInput ? StepIndex::Input : found);
}

void Selection::adopt(const Run &run, std::optional<StepIndex> found) {
    const auto old = std::exchange(trace_, run.trace());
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
    emit placeChanged();
}

ValueId Selection::firstFunction() const {
    return trace_->functions().empty() ? ValueId::None : trace_->functions().front();
}

} // namespace irscope
