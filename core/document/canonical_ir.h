/// LLVM's text without what differs between two programs that make the same change.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Drops comments, and numbers local names and the suffixes of internal globals in order of appearance: the
/// suffix that LLVM gives a new value depends on all the values that there have been before. Attribute groups
/// are spelt out. The inliner empties dead functions, and they stay until the call-graph walk ends.
/// `dropsEmptied` leaves them out, with the types that only they use and the `comdat any` lines.
[[nodiscard]] std::string canonicalModule(std::string_view text, bool dropsEmptied = false);

/// The same for one function's definition, with its metadata numbered afresh too. Empty
/// if there is no such definition.
[[nodiscard]] std::string canonicalFunction(std::string_view text, std::string_view name);

} // namespace irscope
