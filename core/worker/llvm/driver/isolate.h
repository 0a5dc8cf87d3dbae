/// Cuts a module down to one function and what it needs.
#pragma once

#include "base/result.h"

#include <string>

namespace irscope {

/// From a module's bytes to bitcode with that function, which passes can neither delete nor give another
/// signature, and all that it names, directly or not. `name` and `target` are as for `loadModule`.
[[nodiscard]] Result<std::string> isolate(const std::string &name, std::string bytes,
                                          const std::string &function, const std::string &target);

} // namespace irscope
