/// Compiles the shaders of a request: its input, and the other stages of its pipeline.
#pragma once

#include "worker/common/channel.h"
#include "worker/spirv/words.h"

namespace irscope::spirv {

struct ShaderModule {
    std::string fileName;
    std::string bytes; ///< A binary, or SPIR-V text.
    Words debugBuild;  ///< See locations.h. Empty if there is none.
};

/// Returns one module for each SPIR-V file, and for each entry point of source. A failure ends the run.
[[nodiscard]] std::vector<ShaderModule> compileShaders(const RunRequest &request, Channel &channel);

/// Returns the command that compiles the input's first module, as a user would type it; empty for SPIR-V.
[[nodiscard]] std::vector<std::string> commandInUse(const RunRequest &request);

} // namespace irscope::spirv
