/// Builds the clang command line that compiles a source file to the IR that clang's optimiser starts from.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Returns the triple that the settings name or OpenCL C implies; empty to use the host's or the input's.
[[nodiscard]] std::string requestedTriple(const Input &input, const Settings &settings);

/// Returns arguments that write the module to standard output. An input with no path is read from standard
/// input. irscope's headers are found relative to `workerFile`, the worker's canonical path.
[[nodiscard]] std::vector<std::string> clangArguments(const Input &input, const Settings &settings,
                                                      const std::string &triple,
                                                      const std::string &workerFile);

} // namespace irscope
