/// Recognises a run that failed because its input is confined and may not read a file.
#pragma once

#include "base/result.h"

namespace irscope {

/// If a confined input failed for want of a file, returns the line of the error that says so; else nothing.
[[nodiscard]] std::string refusedReadIn(const Failure &failure);
/// For the failure of a confined input: if that is why it failed, adds how to give consent.
void explainRefusedRead(Failure &failure);

} // namespace irscope
