/// Decides whether a compiled module can be used with other settings, or the front end must run again.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Returns true if the front end makes the same module with `wanted` as it did with `compiledWith`.
[[nodiscard]] bool moduleFits(const Input &input, const Settings &compiledWith, const Settings &wanted);

/// The same for the module in a document. Source that needs other files, such as its own headers, may not
/// compile again, so its module serves every optimisation level.
[[nodiscard]] bool savedModuleFits(const Input &input, const Settings &compiledWith, const Settings &wanted);

} // namespace irscope
