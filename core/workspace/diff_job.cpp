#include "workspace/diff_job.h"

#include "model/trace.h"

#include <QPromise>
#include <QThreadPool>

namespace irscope {

DiffJob::DiffJob(std::shared_ptr<const Trace> baseline, std::shared_ptr<const Trace> run, StepIndex reached,
                 std::function<void()> done)
    : run_(std::move(run)) {
    // Queued, since `done` may replace this job.
    QObject::connect(
        &watcher_, &QFutureWatcherBase::finished, &watcher_,
        [this, done = std::move(done)] {
            result_ = watcher_.result();
            done();
        },
        Qt::QueuedConnection);
    const auto promise = std::make_shared<QPromise<std::shared_ptr<const RunDiff>>>();
    watcher_.setFuture(promise->future());
    promise->start();
    QThreadPool::globalInstance()->start([promise, baseline = std::move(baseline), run = run_, reached] {
        promise->addResult(std::make_shared<const RunDiff>(compareRuns(
            {*baseline, baseline->latest()}, {*run, reached}, [&] { return promise->isCanceled(); })));
        promise->finish();
    });
}

DiffJob::~DiffJob() {
    watcher_.cancel();
}

} // namespace irscope
