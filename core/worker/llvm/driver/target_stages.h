/// Adds the chosen target's stages to a pipeline, and checks that edits have not made them unsafe.
#pragma once

#include "worker/llvm/pipeline/build_pipeline.h"

#include <optional>

namespace llvm {
class Module;
}

namespace irscope {

/// Adds the target's stages that the pipeline lacks, and removes the stages of any other target.
[[nodiscard]] std::optional<Failure> addTargetStages(Settings &settings, const llvm::Module &module,
                                                     const ExpandText &expand);

/// Returns why a valid Vulkan module may still be wrong, or empty if there is no reason. Only legalize-vulkan
/// and the passes after it, unchanged, are known to remove the IR that the back end would miscompile.
[[nodiscard]] std::string unsafeLoweringReason(const Settings &settings);

} // namespace irscope
