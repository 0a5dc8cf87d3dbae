/// Turns LLVM's fatal errors into the failure of a run.
#pragma once

#include "worker/common/channel.h"

namespace irscope {

/// Makes a fatal error end the run with its message, in place of any handler that a compiler has installed.
void reportFatalErrors(Channel &channel);

} // namespace irscope
