/// Compares two runs on another thread.
#pragma once

#include "analysis/runs/run_diff.h"
#include "client/background.h"

namespace irscope {

class DiffJob {
public:
    /// Both traces must be complete. The event loop calls `done`, unless the job has been destroyed.
    DiffJob(std::shared_ptr<const Trace> baseline, std::shared_ptr<const Trace> run, StepIndex reached,
            std::function<void()> done);

    [[nodiscard]] bool isOf(const Trace &run) const { return run_.get() == &run; }
    /// Returns null until the comparison has finished.
    [[nodiscard]] std::shared_ptr<const RunDiff> result() const { return result_; }

private:
    std::shared_ptr<const Trace> run_;
    std::shared_ptr<const RunDiff> result_;
    Job<std::shared_ptr<const RunDiff>> job_;
};

} // namespace irscope
