/// The directives by which source code has the compiler read files other than the system's headers.
#pragma once

#include <string>
#include <vector>

namespace irscope {

/// Such as `#include "a.h"`, `#include <../a.h>` or `#embed NAME`. In doubt, as in a comment, one counts.
[[nodiscard]] std::vector<std::string> ownIncludes(const std::string &source);

} // namespace irscope
