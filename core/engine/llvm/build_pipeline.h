/// From a pipeline's text to its tree, and from the tree to pass objects.
#pragma once

#include "engine/channel.h"
#include "engine/llvm/optimiser.h"

namespace irscope {

/// Opens `pipeline` if it is still text, unticks the `disabled` passes in it, and builds the ticked ones.
[[nodiscard]] Result<std::vector<BuiltPass>> buildPipeline(Pipeline &pipeline,
                                                           const std::vector<std::string> &disabled,
                                                           Optimiser &optimiser, Channel &channel);

} // namespace irscope
