/// Reads a compiler's dumps of LLVM IR, MLIR or SPIR-V, and sends them as a trace.
#pragma once

#include "worker/common/channel.h"

namespace irscope::log {

[[noreturn]] void run(const RunRequest &request, Channel &channel);

} // namespace irscope::log
