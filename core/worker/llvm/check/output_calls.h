/// Gives one form to the calls that print a constant or a string, since passes turn them into each other.
#pragma once

#include "worker/llvm/check/observer.h"

namespace irscope::check {

/// Returns nothing for another call. `block` holds the arguments.
[[nodiscard]] std::optional<RecordedCall> asPlainOutput(const Stub &stub, const undefined::Object &block,
                                                        Observer &observer);

} // namespace irscope::check
