/// Measures the private writable memory of this process, and moves it into a file.
#pragma once

#include <cstdint>

namespace irscope {

/// Returns the most bytes that a paused fork of this process can hold, in memory and on disk together.
/// Returns UINT64_MAX if the kernel does not tell.
[[nodiscard]] std::uint64_t writableMemorySize();

/// Backs the large writable mappings by a nameless file, so that the kernel may drop their pages until they
/// are used again. The file is in the user's cache folder, or else in the temporary folder. The memory stays
/// as it is if neither has room. The process must have only one thread.
void moveWritableMemoryToDisk();

} // namespace irscope
