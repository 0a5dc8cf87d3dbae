/// Prints and parses the list of a target's CPUs and features that `--cpu=help` shows.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

struct Processors {
    std::vector<std::string> names;
    std::vector<std::string> features; ///< Without the leading "+" or "-".
};

[[nodiscard]] std::string describe(const Processors &processors, const std::string &triple);

/// Parses text from `describe`. Returns empty lists for any other text.
[[nodiscard]] Processors processorsIn(std::string_view description);

} // namespace irscope
