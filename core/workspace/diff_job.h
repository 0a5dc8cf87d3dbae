/// Compares two runs on another thread.
#pragma once

#include "analysis/runs/run_diff.h"

#include <QFutureWatcher>

namespace irscope {

class DiffJob {
public:
    /// Both traces must be complete. The event loop calls `done`, unless the job has been destroyed.
    DiffJob(std::shared_ptr<const Trace> baseline, std::shared_ptr<const Trace> run, StepIndex reached,
            std::function<void()> done);
    /// Cancels the comparison, without waiting for the thread.
    ~DiffJob();

    [[nodiscard]] bool isOf(const Trace &run) const { return run_.get() == &run; }
    /// Returns null until the comparison has finished.
    [[nodiscard]] std::shared_ptr<const RunDiff> result() const { return result_; }

private:
    std::shared_ptr<const Trace> run_;
    std::shared_ptr<const RunDiff> result_;
    QFutureWatcher<std::shared_ptr<const RunDiff>> watcher_;
};

} // namespace irscope
