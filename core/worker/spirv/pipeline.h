/// From the flags of spirv-opt to the passes of a pipeline.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <optional>

namespace irscope::spirv {

/// Appends the passes that the flags mean, presets opened, and sets the pipeline's options.
[[nodiscard]] std::optional<Failure> appendPasses(Pipeline &pipeline, const std::string &flags);

/// Whether the library takes the ticked passes, whose parameters may have been edited.
[[nodiscard]] std::optional<Failure> checkPasses(const Pipeline &pipeline);

/// The names of all of spirv-opt's passes.
[[nodiscard]] std::vector<std::string> passNames();

} // namespace irscope::spirv
