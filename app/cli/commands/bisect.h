/// Parses the options for the user's test command, which `bisect` and `report` share.
#pragma once

#include "command.h"
#include "debugging/bisect/bisection.h"

namespace irscope::cli {

struct TestOptions {
    std::optional<std::string> command;
    std::optional<std::string> extension;
    std::string kernel;
    std::optional<std::string> seconds;
};

[[nodiscard]] Result<BisectOptions> bisectOptionsOf(const TestOptions &test, const Options &options);

} // namespace irscope::cli
