/// Looks for installed programs.
#pragma once

#include <string>
#include <vector>

namespace irscope {

/// Relative folders on the PATH do not count: they could hold programs that came with the input.
[[nodiscard]] bool isOnPath(const char *program);

/// Returns the programs that can replace `compiler`: those of its kind on the PATH, in rustup's toolchains,
/// and in the folders that `ownRecorders` has a recorder for. A program with several names on the PATH is
/// listed once, by the longest.
[[nodiscard]] std::vector<std::string> compilersLike(const std::string &compiler,
                                                     const std::string &ownRecorders);

} // namespace irscope
