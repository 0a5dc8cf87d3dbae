/// The worker's entry point for SPIR-V and shader source.
#pragma once

#include "worker/common/channel.h"

namespace irscope::spirv {

/// Loads or compiles the input and runs its pipeline, for a trace or an export. Ends the process.
[[noreturn]] void run(RunRequest request, Channel &channel);

} // namespace irscope::spirv
