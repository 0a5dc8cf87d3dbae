/// Finds the errors and warnings in what clang, rustc, glslang, LLVM's parser and SPIRV-Tools print.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

struct Diagnostic {
    bool isError = true; ///< False for a warning.
    int line = 0;        ///< From 1; 0 if the message names no place.
    int column = 0;      ///< From 1; 0 if the compiler names only the line.
    std::string message;
    bool countsBytes = true; ///< False if the column counts characters, as rustc's does.
    bool operator==(const Diagnostic &) const = default;
};

/// Returns the diagnostics about the file `name`, in the order printed. Files are compared without their
/// folders. One about an included file is placed on the line that includes it.
[[nodiscard]] std::vector<Diagnostic> diagnosticsIn(std::string_view output, std::string_view name);

} // namespace irscope
