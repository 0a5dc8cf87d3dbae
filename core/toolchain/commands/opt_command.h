/// Builds the shell command that reproduces a run with `opt`, or with `spirv-opt` for SPIR-V.
#pragma once

#include "protocol/settings.h"

namespace irscope {

struct OptCommand {
    std::string text;
    std::vector<std::string> inexact; ///< Each way in which the command may give another result than irscope.
};

[[nodiscard]] OptCommand optCommand(const Input &input, const Settings &settings);

} // namespace irscope
