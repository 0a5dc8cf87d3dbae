/// The worker's entry point for SPIR-V and shader source.
#pragma once

#include "worker/common/channel.h"
#include "worker/spirv/words.h"
#include "worker/writer/step_writer.h"

namespace irscope::spirv {

/// Loads or compiles the input and runs its pipeline, for a trace or an export. Ends the process.
[[noreturn]] void run(RunRequest &request, Channel &channel, StepWriter &steps);

/// Records the modules as the result of the latest step, and goes on as `run` does. The functions of one
/// module take their ids from `inheritedIds`, by name.
[[noreturn]] void runTranslated(RunRequest &request, Channel &channel, StepWriter &steps,
                                const std::vector<Words> &modules,
                                const std::unordered_map<std::string, ValueId> &inheritedIds);

} // namespace irscope::spirv
