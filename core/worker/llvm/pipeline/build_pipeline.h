/// From a pipeline's text to its tree, and from the tree to pass objects.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/pipeline/optimiser.h"

namespace irscope {

/// Opens what is still text of the settings' pipeline and their target's stages, unticks the `disabled`
/// passes, and builds those of LLVM's that are ticked.
[[nodiscard]] Result<std::vector<BuiltPass>> buildPipeline(Settings &settings,
                                                           const std::vector<std::string> &disabled,
                                                           Optimiser &optimiser, Channel &channel);

} // namespace irscope
