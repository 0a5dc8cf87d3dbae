#include "workspace/diff_job.h"

#include "model/trace.h"

namespace irscope {

DiffJob::DiffJob(std::shared_ptr<const Trace> baseline, std::shared_ptr<const Trace> run, StepIndex reached,
                 std::function<void()> done)
    : run_(std::move(run)) {
    auto compare = [baseline = std::move(baseline), run = run_,
                    reached](QPromise<std::shared_ptr<const RunDiff>> &promise) {
        promise.addResult(std::make_shared<const RunDiff>(compareRuns(
            {*baseline, baseline->latest()}, {*run, reached}, [&] { return promise.isCanceled(); })));
    };
    job_.start(inBackground(std::move(compare)),
               [this, done = std::move(done)](std::shared_ptr<const RunDiff> diff) {
                   result_ = std::move(diff);
                   done();
               });
}

} // namespace irscope
