/// The worker's ties to its parent, and copies of the worker.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace irscope {

/// Makes the worker, and any compiler that it starts, die with the program that started it.
void tieToParent();

/// What `work` gives when a copy of this process does it, so that it leaves nothing behind in static
/// variables. If the copy crashes or exits instead, so does this process. Nothing if no copy can be made.
[[nodiscard]] std::optional<std::string> inCopyOfProcess(const std::function<std::string()> &work);

} // namespace irscope
