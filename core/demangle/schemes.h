/// Demangles one symbol of each mangling scheme, at a chosen level of detail.
///
/// This runs in the window's own process on names from any file. A short symbol can expand to gigabytes, so
/// each function limits its work.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace irscope {

enum class NameDetail : std::uint8_t {
    Short,      ///< Only the qualified name.
    Parameters, ///< With the parameter types of C++, or the generic arguments of Rust.
    Arguments,  ///< With the template arguments of C++ too.
    Full,
};

/// Longer symbols are not demangled, since the parsers are recursive.
constexpr std::size_t longestSymbol = 8192;

/// These return an empty string if the symbol is not valid in their scheme.
[[nodiscard]] std::string demangleItanium(const std::string &symbol, NameDetail detail);
[[nodiscard]] std::string demangleRust(std::string_view symbol, NameDetail detail);

/// Returns the length of the symbol in Rust's legacy scheme that starts the text, or 0.
[[nodiscard]] std::size_t lengthOfLegacyRust(std::string_view text);

/// Returns true if a symbol in Rust's v0 scheme is well formed, and of moderate size with its back references
/// expanded. LLVM's demangler has no such limit.
[[nodiscard]] bool isModerateRustV0(std::string_view symbol);

/// Returns a demangled path or type without its generic or template arguments, unless it `keepsArguments`.
/// Paths between angle brackets keep only their last segment.
[[nodiscard]] std::string shortenPath(std::string_view path, bool keepsArguments);

} // namespace irscope
