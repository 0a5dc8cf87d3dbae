/// Reads SPIR-V, as text or as a binary in either byte order.
#pragma once

#include "worker/spirv/binary.h"

namespace irscope::spirv {

/// Returns a module in this machine's byte order that can be disassembled. It is not validated.
/// `name` is the input's name in error messages.
[[nodiscard]] Result<Words> load(const std::string &name, std::string bytes);

} // namespace irscope::spirv
