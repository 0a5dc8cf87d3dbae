/// Reads a compiler's log of IR dumps (-print-after-all, -print-changed, ...) and sends it as a trace.
#pragma once

#include "worker/common/channel.h"

namespace irscope::log {

[[noreturn]] void run(const RunRequest &request, Channel &channel);

} // namespace irscope::log
