/// What a paused copy of the worker is told, so that it goes on as a new run.
#pragma once

#include "model/step.h"

namespace irscope {

/// A worker finds on this descriptor the line down which it hands over its paused copies.
constexpr int checkpointSocketNumber = 3;

struct ResumeRequest {
    /// The order of the descriptors that come with it. The copy waits on `StatusSocket`: when the other end
    /// is shut it kills the run, and when the run has ended it sends the status that `waitpid` gave.
    enum Descriptor : std::uint8_t { Records, Output, Checkpoints, StatusSocket, DescriptorCount };

    std::vector<StepKey> skips;
    std::vector<StepKey> remainingSkips; ///< Those still to come, with their occurrences counted from here.
    std::vector<NodeId> disabledPasses;  ///< Passes that the copy has built, and that are to be left out.
};

} // namespace irscope
