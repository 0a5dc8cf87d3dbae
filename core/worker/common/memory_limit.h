/// Limits the worker's memory, and reports a failed allocation as that and not as a crash.
#pragma once

#include <cstdint>

namespace irscope {

/// Past this many bytes allocation fails, and the machine does not start to swap. The run then ends with a
/// failure that names the limit. A compiler that the worker starts inherits the limit. Zero sets no limit.
void limitMemory(std::uint64_t bytes);

/// Sets the pipe to which that failure is written. It cannot go through `Channel`, which allocates, and whose
/// buffer may end with an incomplete record. The process then exits with `status`.
void reportOutOfMemoryTo(int records, int status);

/// Ends the run with that failure if the latest system error was a lack of memory. Safe in a signal handler.
void exitIfOutOfMemory();

} // namespace irscope
