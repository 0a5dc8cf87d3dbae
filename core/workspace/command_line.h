/// Separates irscope's own arguments from the compiler's command that may follow "--".
#pragma once

#include <span>
#include <string>

namespace irscope {

/// Returns true for a program such as make or cargo, which runs compilers.
[[nodiscard]] bool isBuildTool(const std::string &program);

/// Returns true if the words after "--" are a command. Otherwise they are file names, or a text to search
/// for, which need the "--" if they start with a dash.
[[nodiscard]] bool isCommand(std::span<const std::string> words);

} // namespace irscope
