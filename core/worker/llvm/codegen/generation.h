/// Runs a CPU's code generator on a module, and records a step for each pass on each unit.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/writer/step_writer.h"

namespace llvm {
class Module;
}

namespace irscope {

class Recorder;

/// Returns true if the request needs the steps of a CPU's code generator, which would follow step `latest`.
[[nodiscard]] bool needsMachineSteps(const RunRequest &request, StepIndex latest);

/// Generates code, and sends its costs if the request wants them. An export of anything but machine code is
/// sent, and ends the run; `exportModule` makes it where that is of the IR. An export of machine code at a
/// code generation step skips the optional passes after that step; an export at an earlier step runs them
/// all. A pipeline without a code generator has no steps for it. The context's handler must be a Diagnostics.
void generate(llvm::Module &module, BackEnd &backEnd, const RunRequest &request, Channel &channel,
              StepWriter &steps, Recorder *recorder, const std::function<record::Exported()> &exportModule);

/// Returns the file that the back end has written, or an empty one if the request is for its costs.
[[nodiscard]] record::Exported exportOf(const BackEnd &backEnd, const RunRequest &request);

} // namespace irscope
