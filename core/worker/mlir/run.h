/// The worker's entry point for MLIR. It links no MLIR: it runs the user's mlir-opt, and reads its dumps.
#pragma once

#include "worker/common/channel.h"
#include "worker/writer/step_writer.h"

namespace irscope::mlir {

/// Runs the pipeline, for a trace or an export. Returns only if the run goes on in LLVM IR, which is then the
/// request's input.
void runAndTranslate(RunRequest &request, Channel &channel, StepWriter &steps);

} // namespace irscope::mlir
