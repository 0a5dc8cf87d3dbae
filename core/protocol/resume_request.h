/// The request that resumes a checkpoint (a paused fork of the worker) as a new run.
#pragma once

#include "model/step.h"

namespace irscope {

/// The file descriptor of the Unix socket on which a worker sends the sockets of its checkpoints.
constexpr int checkpointSocketNumber = 3;

/// The most bytes of memory and disk that the checkpoints of one input may hold together.
constexpr std::uint64_t checkpointBudget = std::uint64_t{2} << 30;

struct ResumeRequest {
    /// The order of the descriptors sent with the request. The checkpoint waits on `StatusSocket`: it kills
    /// the run if the peer shuts the socket down, and sends the `waitpid` status when the run has ended.
    enum Descriptor : std::uint8_t { Records, Output, Checkpoints, StatusSocket, DescriptorCount };

    std::vector<StepKey> remainingSkips; ///< Skips not yet reached; occurrences count from the checkpoint.
    std::vector<NodeId> disabledPasses;  ///< Passes that the checkpoint has built but must not run.
};

} // namespace irscope
