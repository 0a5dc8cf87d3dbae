/// The stages of a GPU target that come after LLVM's passes: the back end, the repairs and spirv-opt.
#pragma once

#include "worker/common/tables.h"

namespace llvm {
class Module;
}

namespace irscope {

class Recorder;

/// The step with which a run ends, given the last of LLVM's and the module that it left.
[[nodiscard]] StepIndex lastGpuStep(const llvm::Module &module, const Settings &settings, StepIndex latest);

/// Runs them on a lowered module: for Vulkan once for each kernel, in module order. With a recorder the trace
/// goes on from `latest`; without one, the files that the request asks for are sent.
void runGpuStages(const llvm::Module &module, const RunRequest &request, Tables &tables, Recorder *recorder,
                  StepIndex latest);

} // namespace irscope
