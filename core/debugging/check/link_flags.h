/// Works out what a program needs besides the module that is checked.
#pragma once

#include "debugging/check/check.h"

namespace irscope {

/// Returns the other sources, objects, libraries and flags of the compiler's command, and then the user's
/// link flags. Their paths are absolute.
[[nodiscard]] std::vector<std::string> linkFlagsOf(const Document &document, const CheckOptions &options);

} // namespace irscope
