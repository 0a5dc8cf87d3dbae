/// Compiles the IR of a step in the middle of a run, for `RunRequest::measuredSteps`.
#pragma once

#include "worker/common/channel.h"

#include <functional>
#include <memory>

namespace llvm {
class Module;
}

namespace irscope {

class BackEnd;

/// Sends the costs of the module as it is after `step`. It is compiled in a forked process, in which
/// `makeBackEnd` may change it. Nothing is sent if that fails, as it does for a coroutine before it is split.
void sendCostsOfStep(llvm::Module &module, StepIndex step, const RunRequest &request, Channel &channel,
                     const std::function<Result<std::unique_ptr<BackEnd>>()> &makeBackEnd);

} // namespace irscope
