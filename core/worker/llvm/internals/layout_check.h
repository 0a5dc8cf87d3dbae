/// Checks that the loaded libLLVM keeps the private members that irscope uses where its headers had them.
#pragma once

#include "base/result.h"

#include <optional>

namespace irscope::internals {

/// Has libLLVM build a small pipeline and module, and reads them through the private members. A failure names
/// the first member that is not as assumed. Call it before LLVM's options are set and plugins are loaded.
[[nodiscard]] std::optional<Failure> checkLayout();

} // namespace irscope::internals
