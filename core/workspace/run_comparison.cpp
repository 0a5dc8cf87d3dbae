#include "workspace/run_comparison.h"

#include "analysis/diff/structure.h"
#include "analysis/runs/run_diff.h"
#include "client/background.h"
#include "workspace/baseline.h"

namespace irscope {

void freeInBackground(std::shared_ptr<const void> old) {
    if (old)
        inBackground([old = std::move(old)] {});
}

RunComparison::RunComparison(std::function<void()> diffArrived)
    : diffArrived_(std::move(diffArrived)), job_(std::make_unique<Job<std::shared_ptr<const RunDiff>>>()) {}

RunComparison::~RunComparison() = default;

StructureMatch &RunComparison::match(const Trace &trace, StepIndex step) const {
    const StepIndex before = shownStep.value_or(baseline_->trace->latest());
    if (!match_ || match_->before().step != before || match_->after().step != step)
        match_ = std::make_unique<StructureMatch>(snapshotOf(*baseline_->trace, before, pair_.inBaseline),
                                                  snapshotOf(trace, step, pair_.inRun, isExact_));
    return *match_;
}

std::shared_ptr<const Baseline> RunComparison::setBaseline(std::shared_ptr<const Baseline> baseline) {
    shownStep.reset();
    setPair({});
    return std::exchange(baseline_, std::move(baseline));
}

void RunComparison::setPair(FunctionPair pair) {
    pair_ = std::move(pair);
    match_.reset();
    job_->cancel();
    compared_.reset();
    result_.reset();
    freeInBackground(std::move(diff_));
}

void RunComparison::setExact(bool isExact) {
    isExact_ = isExact;
    setPair(pair_);
}

void RunComparison::startDiff(const std::shared_ptr<const Trace> &trace, StepIndex step,
                              StepIndex inBaseline) {
    if (compared_ == trace)
        return;
    compared_ = trace;
    result_.reset();
    auto compare = [baseline = baseline_->trace, inBaseline, trace, pair = pair_, isExact = isExact_,
                    step](QPromise<std::shared_ptr<const RunDiff>> &promise) {
        promise.addResult(std::make_shared<const RunDiff>(compareRuns(
            snapshotOf(*baseline, inBaseline, pair.inBaseline), snapshotOf(*trace, step, pair.inRun, isExact),
            [&] { return promise.isCanceled(); })));
    };
    job_->start(inBackground(std::move(compare)), [this](std::shared_ptr<const RunDiff> diff) {
        result_ = std::move(diff);
        diffArrived_();
    });
}

bool RunComparison::adoptDiffOf(const Trace &trace) {
    if (compared_.get() != &trace)
        return false;
    diff_ = result_;
    return true;
}

void RunComparison::switchTo(const Trace &trace) {
    match_.reset();
    freeInBackground(std::move(diff_));
    adoptDiffOf(trace);
}

} // namespace irscope
