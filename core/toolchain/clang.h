/// How a source file is handed to clang, so that it gives the IR that its optimiser would start from.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// The triple that the settings name, or that OpenCL C implies. Empty for the host or the input's own.
[[nodiscard]] std::string requestedTriple(const Input &input, const Settings &settings);

/// The module goes to standard output. An input without a path is read from standard input.
/// irscope's own headers are found from `workerFile`, the worker's path with all links resolved.
[[nodiscard]] std::vector<std::string> clangArguments(const Input &input, const Settings &settings,
                                                      const std::string &triple,
                                                      const std::string &workerFile);

} // namespace irscope
