/// Builds the shell command that reproduces a run: the compiler's own, else `opt`, or `spirv-opt` for SPIR-V.
#pragma once

#include "protocol/settings.h"

namespace irscope {

struct OptCommand {
    std::string text;
    std::vector<std::string> inexact; ///< Each way in which the command may give another result than irscope.
};

/// `host` is the program that ran the passes.
[[nodiscard]] OptCommand optCommand(const Input &input, const Settings &settings,
                                    HostKind host = HostKind::Worker);

/// `inUse` is the command that ran the passes of MLIR input.
[[nodiscard]] OptCommand mlirOptCommand(const Input &input, const Settings &settings,
                                        const std::vector<std::string> &inUse);

} // namespace irscope
