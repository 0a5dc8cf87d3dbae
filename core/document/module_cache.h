/// Decides whether a compiled module can be used with other settings, or the front end must run again.
#pragma once

#include "protocol/settings.h"

#include <optional>

namespace irscope {

/// Returns true if the front end makes the same module with `wanted` as it did with `compiledWith`.
[[nodiscard]] bool moduleFits(const Input &input, const Settings &compiledWith, const Settings &wanted);

/// The same for the module in a document. Source that needs other files, such as its own headers, may not
/// compile again, so its module serves every optimisation level.
[[nodiscard]] bool savedModuleFits(const Input &input, const Settings &compiledWith, const Settings &wanted);

/// Returns a warning if the compiler's pipeline is to run on a document's module that is of another level.
[[nodiscard]] std::optional<std::string> savedModuleWarning(const Input &input, const Settings &compiledWith,
                                                            const Settings &wanted);

} // namespace irscope
