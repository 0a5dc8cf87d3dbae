/// Reads SPIR-V, as text or as a binary in either byte order.
#pragma once

#include "worker/spirv/binary.h"

namespace irscope::spirv {

/// A module in this machine's byte order that can be disassembled. It is not validated.
/// `name` is what messages call the input.
[[nodiscard]] Result<Words> load(const std::string &name, std::string bytes);

} // namespace irscope::spirv
