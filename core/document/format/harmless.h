/// The allowlist of the LLVM passes that load no code, start no program and access no file.
#pragma once

#include "toolchain/commands/compiler_flags.h"

#include <string_view>

namespace irscope {

/// `name` has no parameters. A pass that touches files only when an option names one counts as harmless.
[[nodiscard]] bool isHarmlessPass(std::string_view name);

} // namespace irscope
