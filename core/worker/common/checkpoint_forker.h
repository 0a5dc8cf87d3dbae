/// Forks checkpoints (paused copies of the worker) during a long run, so a later run can resume from one.
#pragma once

#include "base/descriptor.h"
#include "protocol/resume_request.h"
#include "worker/common/channel.h"

#include <chrono>

namespace irscope {

class CheckpointForker {
public:
    /// `spacing` is the time before the first checkpoint, and the minimum time between later ones.
    CheckpointForker(Channel &channel, std::chrono::milliseconds spacing);

    /// Forks a checkpoint if one is due; call between steps. Returns a request only in a run resumed from it.
    [[nodiscard]] std::optional<ResumeRequest> forkIfDue();

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] ResumeRequest waitForResume(const Descriptor &socket);

    Channel &channel_;
    Descriptor socket_{checkpointSocketNumber};
    Clock::duration spacing_;
    Clock::time_point start_ = Clock::now();
    Clock::duration due_ = spacing_;
    std::vector<int> children_;
};

} // namespace irscope
