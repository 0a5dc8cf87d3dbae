/// Builds the glslang command line that compiles a GLSL shader to SPIR-V.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Returns "comp" for a.comp and a.comp.glsl, ignoring case; empty if the name has no shader stage.
[[nodiscard]] std::string shaderStageOf(std::string name);

/// Returns all arguments except the output file. An input without a path is read from standard input.
[[nodiscard]] std::vector<std::string> glslangArguments(const Input &input, const Settings &settings);

} // namespace irscope
