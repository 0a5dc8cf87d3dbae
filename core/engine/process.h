/// Limits on the worker process itself.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace irscope {

/// Makes the worker, and any compiler that it starts, die with the program that started it.
void tieToParent();

/// Past this many bytes allocation fails, which LLVM reports, instead of the machine starting to swap.
void limitMemory(std::uint64_t bytes);

/// What `work` gives when a copy of this process does it, so that it leaves nothing behind in static
/// variables. If the copy crashes or exits instead, so does this process. Nothing if no copy can be made.
[[nodiscard]] std::optional<std::string> inCopyOfProcess(const std::function<std::string()> &work);

} // namespace irscope
