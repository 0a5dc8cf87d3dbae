/// Normalizes LLVM IR text, so that the output of two programs that make the same change compares equal.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Drops comments, and numbers local names and the suffixes of internal globals in order of appearance: the
/// suffix that LLVM gives a new value depends on all earlier values. References to attribute groups are
/// replaced by their contents.
[[nodiscard]] std::string canonicalModule(std::string_view text);

/// Normalizes one function's definition in the same way, and renumbers its metadata too. Returns an empty
/// string if there is no such definition.
[[nodiscard]] std::string canonicalFunction(std::string_view text, std::string_view name);

} // namespace irscope
