/// LLVM's text without what differs between two programs that make the same change.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Drops comments, and numbers local names and the suffixes of internal globals in order of appearance: the
/// suffix that LLVM gives a new value depends on all the values that there have been before. Attribute groups
/// are spelt out.
[[nodiscard]] std::string canonicalModule(std::string_view text);

/// The same for one function's definition, with its metadata numbered afresh too. Empty
/// if there is no such definition.
[[nodiscard]] std::string canonicalFunction(std::string_view text, std::string_view name);

} // namespace irscope
