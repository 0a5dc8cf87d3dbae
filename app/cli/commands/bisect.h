/// Parses the options for the user's test command, which `bisect` and `report` share.
#pragma once

#include "debugging/bisect/bisection.h"
#include "invocation.h"

namespace irscope::cli {

[[nodiscard]] Result<BisectOptions> bisectOptionsOf(const Options &options);

} // namespace irscope::cli
