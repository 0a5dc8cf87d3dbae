/// Pipelines to and from the flags of spirv-opt.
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

/// Checks the syntax only. A value follows "=" or a space, and is quoted if it holds spaces.
[[nodiscard]] Result<std::vector<SpirvFlag>> parseFlags(std::string_view text);

/// The flag as one argument of spirv-opt.
[[nodiscard]] std::string argumentFor(const SpirvFlag &flag);

/// Text that `parseFlags` takes.
[[nodiscard]] std::string printFlags(const std::vector<SpirvFlag> &flags);

/// The pipeline's options for spirv-opt, then its ticked passes of spirv-opt.
[[nodiscard]] std::vector<SpirvFlag> flagsOf(const Pipeline &pipeline);

/// The reverse of `argumentFor`, for an argument that starts with "--".
[[nodiscard]] SpirvFlag flagFrom(const std::string &argument);

} // namespace irscope
