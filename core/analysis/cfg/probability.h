/// Formats a branch probability for an edge label.
#pragma once

#include <cmath>
#include <string>

namespace irscope {

/// Returns a whole percentage. Values that would round to "0%" or "100%" become "<1%" and ">99%".
[[nodiscard]] inline std::string percentOf(float probability) {
    const long percent = std::lround(probability * 100);
    const bool rounded = probability > 0 && probability < 1;
    return rounded && percent == 0     ? "<1%"
           : rounded && percent == 100 ? ">99%"
                                       : std::to_string(percent) + '%';
}

} // namespace irscope
