/// Suggests a correction for a mistyped name, by edit distance.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// Returns " Did you mean 'NAME'?" for the closest of `names`, or an empty string if none is close.
[[nodiscard]] std::string suggestion(std::string_view typed, const std::vector<std::string> &names);

} // namespace irscope
