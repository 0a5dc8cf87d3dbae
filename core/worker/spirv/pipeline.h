/// Lists the passes of spirv-opt, and parses and checks its flags as the passes of a pipeline.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <optional>

namespace irscope::spirv {

/// Appends the passes that the flags name, with presets expanded, and sets the pipeline's options.
[[nodiscard]] std::optional<Failure> appendPasses(Pipeline &pipeline, const std::string &flags);

/// Returns a failure if SPIRV-Tools rejects an enabled pass, whose parameters may have been edited.
[[nodiscard]] std::optional<Failure> checkPasses(const Pipeline &pipeline);

/// Returns the names of all of spirv-opt's passes.
[[nodiscard]] std::vector<std::string> passNames();

/// Returns the passes that the linked SPIRV-Tools has, sorted by name.
[[nodiscard]] std::vector<CataloguedPass> catalogue();

} // namespace irscope::spirv
