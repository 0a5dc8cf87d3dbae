/// The worker's entry points for LLVM IR: run a pipeline, or list the available passes.
#pragma once

#include "worker/common/channel.h"
#include "worker/writer/step_writer.h"

namespace irscope {

/// Loads the plugins, registers the targets and parses LLVM's options. Call it once; `runLlvm` does so
/// itself.
void setUpLlvm(const Settings &settings, Channel &channel);

/// Loads or compiles the input and runs its pipeline, for a trace or an export. Ends the process.
/// If the input was translated from MLIR, `steps` has already written the steps of MLIR's passes.
[[noreturn]] void runLlvm(RunRequest request, Channel &channel, StepWriter &steps);

[[nodiscard]] Result<std::vector<CataloguedPass>> llvmCatalogue(const CatalogueRequest &request);

} // namespace irscope
