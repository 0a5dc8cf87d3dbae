/// Decides what a document with MLIR input needs consent for: its program, flags and passes.
#pragma once

#include "protocol/settings.h"

namespace irscope {

/// Returns a phrase, which continues "asks to", for each request in the command, the program and the
/// pipeline.
[[nodiscard]] std::vector<std::string> mlirPermissions(const Settings &settings);

/// Removes what `mlirPermissions` lists. mlir-opt replaces another program.
void removeMlirPermissions(Settings &settings);

} // namespace irscope
