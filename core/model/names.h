/// How the name of a value is printed, and what it says apart from numbering.
#pragma once

#include "model/code.h"

#include <string>
#include <string_view>

namespace irscope {

/// A name, not empty, as the language prints it after the sigil.
[[nodiscard]] std::string printedName(Language language, const std::string &name);

/// Equal for SPIR-V names that differ only in numbers. The disassembler numbers what has no name and what
/// shares one, and makes the names of types from such numbers.
[[nodiscard]] std::uint64_t hashSpirvName(std::string_view name);

} // namespace irscope
