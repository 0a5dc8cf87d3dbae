/// Recognises a run that failed because its input is confined and may not read a file.
#pragma once

#include "base/result.h"

namespace irscope {

/// Returns the line of the error message that says that a file could not be read; empty if there is none.
[[nodiscard]] std::string refusedReadIn(const Failure &failure);
/// If a confined input failed because it may not read a file, appends how to give consent to the message.
void explainRefusedRead(Failure &failure);

} // namespace irscope
