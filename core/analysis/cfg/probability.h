/// How the probability of an edge is written.
#pragma once

#include <cmath>
#include <string>

namespace irscope {

/// In whole percent, but never rounded to "0%" or "100%".
[[nodiscard]] inline std::string percentOf(float probability) {
    const long percent = std::lround(probability * 100);
    const bool rounded = probability > 0 && probability < 1;
    return rounded && percent == 0     ? "<1%"
           : rounded && percent == 100 ? ">99%"
                                       : std::to_string(percent) + '%';
}

} // namespace irscope
