/// Loads pass plugins, and says why when one cannot be loaded.
#pragma once

#include "base/result.h"

#include <optional>
#include <vector>

namespace llvm {
class PassBuilder;
}

namespace irscope {

/// Plugins stay loaded for good. They may bring options of their own, so load them before LLVM's are parsed.
[[nodiscard]] std::optional<Failure> loadPlugins(const std::vector<std::string> &paths);

void registerPlugins(llvm::PassBuilder &builder);

} // namespace irscope
