/// Numbers, times and sends the steps of a run, and finds those that the user skips, for every kind of IR.
#pragma once

#include "worker/writer/tables.h"

#include <chrono>

namespace irscope {

class StepWriter {
public:
    using Clock = std::chrono::steady_clock;

    explicit StepWriter(Tables &tables) : tables_(tables) {}

    [[nodiscard]] Tables &tables() const { return tables_; }
    /// Returns the step that started last.
    [[nodiscard]] StepIndex latest() const { return latest_; }
    [[nodiscard]] bool isInStep() const { return isInStep_; }

    /// Sets the steps to skip. Their occurrences are counted from now on.
    void setSkips(std::vector<StepKey> skips) { skips_ = std::move(skips); }
    [[nodiscard]] bool hasSkips() const { return !skips_.empty(); }
    /// Counts one execution of a node's pass on a unit. Returns true if the user skips that execution.
    [[nodiscard]] bool countAndCheckSkip(NodeId node, std::string_view unit);

    /// Sends and flushes the start of a step, so that a crash can be attributed to it.
    void begin(StepStart start);
    /// Returns the time since `begin`. Read it before recording the changes, which is not the pass's work.
    [[nodiscard]] Clock::duration elapsed() const { return Clock::now() - started_; }
    /// Sends what the pass has printed, and the end of the step.
    void end(Clock::duration taken, std::string_view validationError = {});

private:
    Tables &tables_;
    std::vector<StepKey> skips_; ///< Each `occurrence` counts down to its step.
    StepIndex latest_ = StepIndex::Input;
    bool isInStep_ = false;
    Clock::time_point started_;
};

} // namespace irscope
