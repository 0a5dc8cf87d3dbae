/// Writes a whole buffer to a file descriptor, continuing after partial writes.
#pragma once

#include <string_view>

namespace irscope {

/// Returns false and sets errno unless all the bytes were written. A limit on the size of files (`ulimit -f`)
/// is such a failure too, and does not end the process.
[[nodiscard]] bool writeAll(int descriptor, std::string_view bytes);

} // namespace irscope
