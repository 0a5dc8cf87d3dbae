/// Reads the response files and configuration files of a compiler's command.
#pragma once

#include <string>
#include <vector>

namespace irscope {

/// Replaces each "@FILE" and "--config FILE" with the words in that file, as the compiler would in
/// `directory`. A word whose file cannot be read stays as it is. `command` starts with the compiler.
[[nodiscard]] std::vector<std::string> expandResponseFiles(const std::vector<std::string> &command,
                                                           const std::string &directory);

} // namespace irscope
