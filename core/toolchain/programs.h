/// Looks for installed programs.
#pragma once

namespace irscope {

/// Relative folders on the PATH do not count: they could hold programs that came with the input.
[[nodiscard]] bool isOnPath(const char *program);

} // namespace irscope
