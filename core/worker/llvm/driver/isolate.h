/// Extracts one function from a module, with everything that it refers to (like llvm-extract).
#pragma once

#include "base/result.h"

#include <string>

namespace irscope {

/// Returns bitcode with `function` and all that it refers to, directly or not. Passes can neither delete the
/// function nor change its signature. `name` and `target` are as for `loadModule`.
[[nodiscard]] Result<std::string> isolate(const std::string &name, std::string bytes,
                                          const std::string &function, const std::string &target);

} // namespace irscope
