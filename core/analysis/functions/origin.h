/// Tells the user's own functions from those of libraries and of the compiler.
#pragma once

#include "model/trace.h"

#include <string_view>

namespace irscope {

/// Returns true for a symbol of the standard library of C++ or Rust, or one that the compiler generates.
[[nodiscard]] bool isLibrarySymbol(std::string_view symbol);

/// Returns true for the path of an installed header, or of a file in a dependency of a crate.
[[nodiscard]] bool isSystemPath(std::string_view path);

/// Returns true if the name says so, or if the debug information puts the function in an installed header or
/// in a dependency of a crate.
[[nodiscard]] bool isLibraryFunction(const Trace &trace, ValueId function);

/// Returns the function that a file opens on: the first of the user's own, preferring one that cannot be
/// deleted when its callers inline it. Returns None if there are no functions.
[[nodiscard]] ValueId firstOwnFunction(const Trace &trace);

} // namespace irscope
