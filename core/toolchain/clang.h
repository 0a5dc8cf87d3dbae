/// Builds the clang command line that compiles a source file to the IR that clang's optimiser starts from.
#pragma once

#include "toolchain/compiler_command.h"

namespace irscope {

/// Returns arguments that write the module to standard output. An input with no path is read from standard
/// input. irscope's headers are found relative to `workerFile`, the worker's canonical path.
[[nodiscard]] std::vector<std::string> clangArguments(const Input &input, const Settings &settings,
                                                      const std::string &triple,
                                                      const std::string &workerFile);

} // namespace irscope
