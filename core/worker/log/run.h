/// Reads a compiler's dumps of its own run, and sends the trace that they amount to.
#pragma once

#include "worker/common/channel.h"

namespace irscope::log {

[[noreturn]] void run(const RunRequest &request, Channel &channel);

} // namespace irscope::log
