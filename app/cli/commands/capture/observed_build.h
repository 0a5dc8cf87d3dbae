/// Runs a build with the library of app/capture preloaded, and reports each compiler that it starts.
#pragma once

#include "base/result.h"

#include <functional>
#include <string>
#include <vector>

namespace irscope::cli {

/// Bytes that are not UTF-8 are escaped. See base/file_names.h.
struct CompilerProcess {
    std::string directory;
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
};

/// Returns the build's exit status as a shell gives it. Each compiler waits until `started` has returned. If
/// `redirectsOutput` is set, the build's standard output goes to standard error.
[[nodiscard]] Result<int> runObservedBuild(const std::vector<std::string> &command, bool redirectsOutput,
                                           const std::function<void(const CompilerProcess &)> &started);

} // namespace irscope::cli
