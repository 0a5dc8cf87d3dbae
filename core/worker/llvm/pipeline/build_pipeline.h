/// Expands a pipeline's text into a pass tree, and builds LLVM's pass objects from that tree.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/pipeline/optimiser.h"

namespace irscope {

/// Turns an `opt -passes` text into a pass tree.
using ExpandText = std::function<Result<Pipeline>(const std::string &)>;

/// What differs between the programs that run a pipeline.
struct PipelineHost {
    /// The passes that a compiler has built. They are used in place of the pipeline's text.
    std::optional<std::vector<BuiltPass>> passes;
    /// True if the host runs its own copy of `passes`, and can only skip the optional ones.
    bool onlySkips = false;
    /// Brings the stages after Optimise in line with the settings.
    std::function<std::optional<Failure>(const ExpandText &)> addTargetStages;
};

/// Expands the settings' pipeline and their target's stages if they are still text, disables the passes named
/// in `disabled`, and sends the tree. Returns the pass objects for the enabled LLVM passes; if the host only
/// skips, for the disabled ones too.
[[nodiscard]] Result<std::vector<BuiltPass>> buildPipeline(Settings &settings,
                                                           const std::vector<std::string> &disabled,
                                                           PipelineHost host, Optimiser &optimiser,
                                                           Channel &channel);

} // namespace irscope
