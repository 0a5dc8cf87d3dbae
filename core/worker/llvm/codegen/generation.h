/// Runs a CPU's code generator on a module, and records a step for each pass on each unit.
#pragma once

#include "worker/common/channel.h"
#include "worker/writer/step_writer.h"

namespace llvm {
class Module;
}

namespace irscope {

class Recorder;

/// Generates code in steps, sends the trace or the export, and ends the run. An
/// export of code at a code generation step skips the optional passes after that step; an export at an
/// earlier step runs them all.
[[noreturn]] void generateInSteps(llvm::Module &module, const RunRequest &request, Channel &channel,
                                  StepWriter &steps, Recorder *recorder);

} // namespace irscope
