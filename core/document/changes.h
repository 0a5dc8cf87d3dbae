/// Changes of the settings that have consequences for the pipeline's tree, or for a compiled module.
#pragma once

#include "protocol/request.h"

namespace irscope {

/// A target's stages keep their edits.
void changePipelineText(Settings &settings, const std::string &text);

/// The typed stage keeps its edits, and so do spirv-opt's passes from one GPU target to the other.
/// The old target's default pipeline becomes the new one's.
void changeTarget(Settings &settings, const std::string &target);

/// Everything that the compiled form of a source file depends on, apart from the file.
[[nodiscard]] std::vector<std::string> compileKeyOf(const Settings &settings);

/// The key under which to keep a compiled module. Source without a path cannot find its own headers again, so
/// its module serves every optimisation level.
[[nodiscard]] std::vector<std::string> cacheKeyOf(const Input &input, const Settings &settings);
[[nodiscard]] bool cacheKeyMatches(const std::vector<std::string> &keptKey, const Settings &settings);

} // namespace irscope
