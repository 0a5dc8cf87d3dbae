/// Finds the name that a mistyped one was most likely meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

/// " Did you mean 'NAME'?" for the nearest of `names`, or nothing if none is near.
[[nodiscard]] std::string suggestion(std::string_view typed, const std::vector<std::string> &names);

} // namespace irscope
