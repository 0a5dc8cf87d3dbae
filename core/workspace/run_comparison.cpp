#include "workspace/run_comparison.h"

#include "analysis/diff/structure.h"
#include "client/background.h"
#include "workspace/baseline.h"
#include "workspace/diff_job.h"

namespace irscope {

void freeInBackground(std::shared_ptr<const void> old) {
    if (old)
        inBackground([old = std::move(old)] {});
}

RunComparison::RunComparison(std::function<void()> diffArrived) : diffArrived_(std::move(diffArrived)) {}

RunComparison::~RunComparison() = default;

bool RunComparison::isBusy() const {
    return job_ && !job_->result();
}

StructureMatch &RunComparison::match(const Trace &trace, StepIndex step) const {
    const StepIndex before = shownStep.value_or(baseline_->trace->latest());
    if (!match_ || match_->before().step != before || match_->after().step != step)
        match_ = std::make_unique<StructureMatch>(TraceSnapshot{*baseline_->trace, before},
                                                  TraceSnapshot{trace, step});
    return *match_;
}

std::shared_ptr<const Baseline> RunComparison::setBaseline(std::shared_ptr<const Baseline> baseline) {
    shownStep.reset();
    match_.reset();
    job_.reset();
    freeInBackground(std::move(diff_));
    return std::exchange(baseline_, std::move(baseline));
}

void RunComparison::startDiff(const std::shared_ptr<const Trace> &trace, StepIndex reached) {
    if (baseline_ && !(job_ && job_->isOf(*trace)))
        job_ = std::make_unique<DiffJob>(baseline_->trace, trace, reached, diffArrived_);
}

bool RunComparison::adoptDiffOf(const Trace &trace) {
    if (!job_ || !job_->isOf(trace))
        return false;
    diff_ = job_->result();
    return true;
}

void RunComparison::switchTo(const Trace &trace) {
    match_.reset();
    freeInBackground(std::move(diff_));
    adoptDiffOf(trace);
    if (shownStep)
        shownStep = baseline_->trace->latest();
}

} // namespace irscope
