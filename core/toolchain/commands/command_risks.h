/// Finds what a compiler's command may do beyond compiling: load code, or start a program of the project's.
#pragma once

#include <string>
#include <vector>

namespace irscope {

/// Returns a phrase for each thing that needs the user's consent, such as "give the compiler the flag -B.".
/// It continues "asks to". The result is empty if all of the command is known to be harmless.
///
/// `command` runs clang, rustc or lld in `directory`, and starts with the program that will really run. A
/// program or a toolchain inside `directory` or `projectFolder` is not trusted; either may be empty. Flags
/// that read files or name outputs are harmless: the worker redirects all outputs.
[[nodiscard]] std::vector<std::string> commandRisks(const std::vector<std::string> &command,
                                                    const std::string &directory,
                                                    const std::string &projectFolder);

/// Returns the command without what `commandRisks` lists. clang-22 or rustc replaces a program that it lists.
[[nodiscard]] std::vector<std::string> withoutRisks(const std::vector<std::string> &command,
                                                    const std::string &directory,
                                                    const std::string &projectFolder);

/// Returns true if a compiler that gets this NAME=VALUE loads no other code because of it.
[[nodiscard]] bool isHarmlessVariable(const std::string &variable);

/// Returns a phrase, as `commandRisks` does, for each variable that is not harmless.
[[nodiscard]] std::vector<std::string> environmentRisks(const std::vector<std::string> &environment);

} // namespace irscope
