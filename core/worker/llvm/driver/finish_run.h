/// Finishes a run after LLVM's passes: runs the target's remaining stages, or exports the module.
#pragma once

#include "worker/common/channel.h"
#include "worker/writer/step_writer.h"

#include <llvm/Support/CodeGen.h>

namespace llvm {
class Module;
}

namespace irscope {

class BackEnd;
class Recorder;

/// Returns true if an export at one of LLVM's steps needs no lowering first, so that `emitAndExit` can be
/// called right after that step.
[[nodiscard]] bool exportsUnlowered(const RunRequest &request);

/// Verifies the module, exports it if the request asks for that, and ends the run.
[[noreturn]] void emitAndExit(llvm::Module &module, const RunRequest &request, Channel &channel);

/// Returns the kind of file that the request has the code generator write.
[[nodiscard]] llvm::CodeGenFileType fileTypeFor(const RunRequest &request);

/// Runs the code generator, exports its output if the request asks for that, and ends the run.
[[noreturn]] void generateAndExit(llvm::Module &module, BackEnd &backEnd, const RunRequest &request,
                                  Channel &channel, StepWriter &steps, Recorder *recorder);

/// Runs the stages after the lowering, and ends the run.
[[noreturn]] void runRemainingStagesAndExit(llvm::Module &module, const RunRequest &request, Channel &channel,
                                            StepWriter &steps, Recorder *recorder);

} // namespace irscope
