/// Matches the short names that people give functions against demangled C++ and Rust names.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Returns true for the last segment of a path in Rust's legacy mangling: "h" and 16 hexadecimal digits.
[[nodiscard]] bool isRustHash(std::string_view segment);

/// Returns true if `typed` is the demangled name, perhaps without its outer scopes, its template arguments,
/// its parameters or Rust's hash. So "f", "b::f" and "f(int)" are all short names of "a::b::f(int)".
[[nodiscard]] bool isShortNameOf(std::string_view typed, std::string_view demangled);

/// Returns the identifier by which source code defines a function: "f" for "a::f(int)" or "_ZN1a1fEi". For a
/// mangled name this is a guess.
[[nodiscard]] std::string identifierOf(std::string_view name);

} // namespace irscope
