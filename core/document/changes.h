/// Changes the pipeline text or the target in the settings, and computes the cache keys of compiled source.
#pragma once

#include "protocol/request.h"

namespace irscope {

/// Sets the pipeline text and resets the stage that it describes. The target's stages keep their edits.
void changePipelineText(Settings &settings, const std::string &text);

/// Sets the target. Edits of the stage that the pipeline text describes are kept, as are spirv-opt's passes
/// between two GPU targets. If the pipeline is the old target's default, it becomes the new target's default.
void changeTarget(Settings &settings, const Target &target);

/// Returns all settings that affect how a source file is compiled.
[[nodiscard]] std::vector<std::string> compileKeyOf(const Settings &settings);

/// Returns the cache key for a compiled module. Source without a path cannot find its own headers again, so
/// its key matches every optimisation level.
[[nodiscard]] std::vector<std::string> cacheKeyOf(const Input &input, const Settings &settings);
[[nodiscard]] bool cacheKeyMatches(const std::vector<std::string> &cachedKey, const Settings &settings);

} // namespace irscope
