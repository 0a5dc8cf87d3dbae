/// Loads pass plugins, and says why when one cannot be loaded.
#pragma once

#include "base/result.h"

#include <optional>
#include <vector>

namespace llvm {
class PassBuilder;
}

namespace irscope {

/// Loads the plugins permanently. They may register options, so call this before parsing LLVM's options.
[[nodiscard]] std::optional<Failure> loadPlugins(const std::vector<std::string> &paths);

void registerPlugins(llvm::PassBuilder &builder);

} // namespace irscope
