/// Leaves paused copies of the worker along a long run, so that a later run need not repeat the steps before.
#pragma once

#include "engine/channel.h"
#include "model/resumption.h"
#include "posix/descriptor.h"

#include <chrono>

namespace irscope {

class Checkpoints {
public:
    /// The first is left this long into the run. Later ones are at least as far apart.
    Checkpoints(Channel &channel, std::chrono::milliseconds spacing);

    /// To be called between steps. Returns with something in a copy that has been woken: it is a new run now.
    [[nodiscard]] std::optional<Resumption> leaveIfDue();

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] Resumption awaitResumption(const Descriptor &line);

    Channel &channel_;
    Descriptor handOver_{checkpointLineNumber};
    Clock::duration spacing_;
    Clock::time_point start_ = Clock::now();
    Clock::duration due_ = spacing_;
    std::vector<int> copies_;
};

} // namespace irscope
