/// Finds the preprocessor directives that make the compiler read files other than system headers.
#pragma once

#include <string>
#include <vector>

namespace irscope {

/// Returns directives such as `#include "a.h"`, `#include <../a.h>` or `#embed NAME`, even from comments.
[[nodiscard]] std::vector<std::string> ownIncludes(const std::string &source);

} // namespace irscope
