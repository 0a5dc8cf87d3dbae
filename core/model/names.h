/// Quoting of value names for printing, and hashing of names that ignores their numbering.
#pragma once

#include "model/code.h"

#include <string>
#include <string_view>

namespace irscope {

/// Returns the name as printed after the sigil, quoted and escaped if needed. It must not be empty.
[[nodiscard]] std::string printedName(Language language, const std::string &name);

/// Returns the same hash for SPIR-V names that differ only in numbers. The disassembler numbers ids that have
/// no name or share a name, and builds the names of types from such numbers.
[[nodiscard]] std::uint64_t hashSpirvName(std::string_view name);

} // namespace irscope
