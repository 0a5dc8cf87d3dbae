/// Runs a compiler as a child of the worker.
#pragma once

#include "base/result.h"

#include <string>
#include <vector>

namespace irscope {

/// Where a tool puts its result. One that prints its messages to standard output is given `-o FILE`.
enum class ToolOutput : bool { Standard, File };

/// Runs the first of `names` that is installed, and returns its output. Its standard error is forwarded if it
/// succeeds, and follows `complaint` in the failure's message if it does not.
[[nodiscard]] Result<std::string> runTool(const std::vector<std::string> &names,
                                          const std::vector<std::string> &arguments, const std::string &input,
                                          const std::string &complaint,
                                          ToolOutput output = ToolOutput::Standard);

} // namespace irscope
