/// Compares two runs on another thread.
#pragma once

#include "analysis/runs/run_diff.h"

#include <QFutureWatcher>

namespace irscope {

class DiffJob {
public:
    /// Neither trace may grow any more. `done` is called from the event loop, unless the job is gone by then.
    DiffJob(std::shared_ptr<const Trace> baseline, std::shared_ptr<const Trace> run, StepIndex reached,
            std::function<void()> done);
    /// Does not wait for the thread, which soon gives up.
    ~DiffJob();

    [[nodiscard]] bool isOf(const Trace &run) const { return run_.get() == &run; }
    /// Null until it is done.
    [[nodiscard]] std::shared_ptr<const RunDiff> result() const { return result_; }

private:
    std::shared_ptr<const Trace> run_;
    std::shared_ptr<const RunDiff> result_;
    QFutureWatcher<std::shared_ptr<const RunDiff>> watcher_;
};

} // namespace irscope
