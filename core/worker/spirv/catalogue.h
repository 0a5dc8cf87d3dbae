/// The passes of spirv-opt that can be put into a pipeline.
#pragma once

#include "model/pass_tree.h"

namespace irscope::spirv {

/// Returns the passes that the linked SPIRV-Tools has, sorted by name.
[[nodiscard]] std::vector<CataloguedPass> catalogue();

} // namespace irscope::spirv
