/// Reads a SPIR-V binary or SPIR-V text, with errors that tell a damaged module from one that is too new.
#pragma once

#include "base/result.h"
#include "worker/spirv/words.h"

namespace irscope::spirv {

/// Reads SPIR-V text, or a binary in either byte order, as a module in this machine's byte order that can be
/// disassembled. It is not validated. `name` is the input's name in error messages.
[[nodiscard]] Result<Words> load(const std::string &name, std::string bytes);

} // namespace irscope::spirv
