/// Parses and prints spirv-opt's flags, which are the pipeline text for SPIR-V.
#pragma once

#include "base/result.h"
#include "model/pass_tree.h"

#include <string_view>

namespace irscope {

/// `--name=value`; `-O` and `-Os` have the names "O" and "Os".
struct SpirvFlag {
    std::string name;
    std::string value;
    std::size_t column = 0; ///< From 1.
};

/// Parses flags, checking only the syntax. A value follows "=" or a space, and is quoted if it has spaces.
[[nodiscard]] Result<std::vector<SpirvFlag>> parseFlags(std::string_view text);

/// Returns the flag as one argument of spirv-opt.
[[nodiscard]] std::string argumentFor(const SpirvFlag &flag);

/// Prints the flags as text that `parseFlags` accepts.
[[nodiscard]] std::string printFlags(const std::vector<SpirvFlag> &flags);

/// Returns the pipeline's spirv-opt options, then its enabled spirv-opt passes.
[[nodiscard]] std::vector<SpirvFlag> flagsOf(const Pipeline &pipeline);

/// The reverse of `argumentFor`, for an argument that starts with "--".
[[nodiscard]] SpirvFlag flagFrom(const std::string &argument);

} // namespace irscope
