/// Adds the chosen target's stages to a pipeline, and checks that edits have not made them unsafe.
#pragma once

#include "protocol/request.h"

#include <functional>
#include <optional>

namespace llvm {
class Module;
}

namespace irscope {

/// Adds the target's stages that the pipeline lacks, and removes the stages of any other target. `expand`
/// turns an `opt -passes` text into a pass tree.
[[nodiscard]] std::optional<Failure>
addTargetStages(Settings &settings, const llvm::Module &module,
                const std::function<Result<Pipeline>(const std::string &)> &expand);

/// Returns why a valid Vulkan module may still be wrong, or empty if there is no reason. Only legalize-vulkan
/// and the passes after it, unchanged, are known to remove the IR that the back end would miscompile.
[[nodiscard]] std::string unsafeLoweringReason(const Settings &settings);

} // namespace irscope
