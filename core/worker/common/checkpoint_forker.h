/// Leaves paused copies of the worker along a long run, so that a later run need not repeat the steps before.
#pragma once

#include "base/descriptor.h"
#include "protocol/resume_request.h"
#include "worker/common/channel.h"

#include <chrono>

namespace irscope {

class CheckpointForker {
public:
    /// The first is left this long into the run. Later ones are at least as far apart.
    CheckpointForker(Channel &channel, std::chrono::milliseconds spacing);

    /// To be called between steps. Returns with something in a copy that has been woken: it is a new run now.
    [[nodiscard]] std::optional<ResumeRequest> forkIfDue();

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] ResumeRequest waitForResume(const Descriptor &line);

    Channel &channel_;
    Descriptor socket_{checkpointSocketNumber};
    Clock::duration spacing_;
    Clock::time_point start_ = Clock::now();
    Clock::duration due_ = spacing_;
    std::vector<int> copies_;
};

} // namespace irscope
