/// Reads the YAML files of `clang -fsave-optimization-record`, and sends them as a trace that has remarks but
/// no code.
#pragma once

#include "worker/common/channel.h"

namespace irscope::log {

[[nodiscard]] bool holdsRemarks(const Input &input);

[[noreturn]] void readRemarks(const Input &input, Channel &channel);

} // namespace irscope::log
