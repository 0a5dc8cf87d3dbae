/// The worker's entry points for LLVM IR: run a pipeline, or list the available passes.
#pragma once

#include "worker/common/channel.h"

namespace irscope {

/// Loads or compiles the input and runs its pipeline, for a trace or an export. Ends the process.
[[noreturn]] void runLlvm(RunRequest request, Channel &channel);

[[nodiscard]] Result<std::vector<CataloguedPass>> llvmCatalogue(const CatalogueRequest &request);

} // namespace irscope
