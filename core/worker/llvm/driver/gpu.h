/// Runs the stages of a GPU target that follow LLVM's passes: code generation and spirv-opt.
#pragma once

#include "worker/common/channel.h"
#include "worker/writer/step_writer.h"

namespace llvm {
class Module;
}

namespace irscope {

class Recorder;

/// Turns the OpenCL kernels that an export does not ask for into plain functions, which map-resources removes
/// unchecked. They stay if the request names a step, a skip or an edit, since steps are counted with every
/// kernel.
void demoteOtherKernels(llvm::Module &module, const RunRequest &request, Channel &channel);

/// Returns the index that the run's last step will have. `latest` is the last step of LLVM's passes.
[[nodiscard]] StepIndex lastGpuStep(const llvm::Module &module, const Settings &settings, StepIndex latest);

/// Runs the GPU stages on a lowered module; for Vulkan, once per kernel in module order. With a recorder, the
/// trace continues; without one, the files that the request asks for are sent.
void runGpuStages(const llvm::Module &module, const RunRequest &request, Channel &channel, StepWriter &steps,
                  Recorder *recorder);

} // namespace irscope
