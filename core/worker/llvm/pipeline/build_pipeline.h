/// Expands a pipeline's text into a pass tree, and builds LLVM's pass objects from that tree.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/pipeline/optimiser.h"

namespace irscope {

/// Expands the settings' pipeline and their target's stages if they are still text, disables the passes named
/// in `disabled`, and returns the pass objects for the enabled LLVM passes.
[[nodiscard]] Result<std::vector<BuiltPass>> buildPipeline(Settings &settings,
                                                           const std::vector<std::string> &disabled,
                                                           Optimiser &optimiser, Channel &channel);

} // namespace irscope
