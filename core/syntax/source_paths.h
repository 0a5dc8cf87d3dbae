/// Removes the user's folders from the source file paths in a module.
#pragma once

#include <string>
#include <string_view>

namespace irscope {

/// Makes `source_filename` and the paths in debug information relative to the folder of the main source file.
/// The system's headers keep their paths, and the program's own strings are not touched.
///
/// `module` is LLVM IR or SPIR-V as text, a SPIR-V binary, or one line of text. Bitcode comes back unchanged.
[[nodiscard]] std::string withRelativeSourcePaths(std::string_view module);

/// Does the same to `excerpt`, a function with its metadata, so that its paths agree with those of `module`.
[[nodiscard]] std::string excerptWithRelativeSourcePaths(std::string_view excerpt, std::string_view module);

} // namespace irscope
