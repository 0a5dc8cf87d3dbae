/// How a shader is handed to glslang.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// "comp" for a.comp and for a.comp.glsl, in any case; empty if the name gives no stage.
[[nodiscard]] std::string shaderStageOf(std::string name);

/// All but the output. An input without a path is read from standard input.
[[nodiscard]] std::vector<std::string> glslangArguments(const Input &input, const Settings &settings);

} // namespace irscope
