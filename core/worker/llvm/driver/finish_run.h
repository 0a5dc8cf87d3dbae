/// How a run ends once LLVM's passes are done: with the target's remaining stages, or with an export.
#pragma once

#include "worker/common/tables.h"

namespace llvm {
class Module;
}

namespace irscope {

class Recorder;

/// Ends the run if the module is not valid.
void requireValid(const llvm::Module &module, Channel &channel);

/// Sends the module's text if it is invalid and only to be shown. The failure is still to follow.
void showInvalid(llvm::Module &module, const RunRequest &request, Channel &channel);

/// Whether an export at one of LLVM's steps needs no lowering first, so that `emitAndExit` can follow that
/// step.
[[nodiscard]] bool exportsUnlowered(const RunRequest &request);

/// Ends the run with the module as it is now.
[[noreturn]] void emitAndExit(llvm::Module &module, const RunRequest &request, Channel &channel);

/// Ends the run, of which `latest` was the last step of the lowering, with the stages that remain.
[[noreturn]] void runRemainingStagesAndExit(llvm::Module &module, const RunRequest &request, Tables &tables,
                                            Recorder *recorder, StepIndex latest);

} // namespace irscope
