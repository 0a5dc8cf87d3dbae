/// The processors and features of a target, as the text that `--cpu=help` answers with.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscope {

struct Processors {
    std::vector<std::string> names;
    std::vector<std::string> features; ///< Without a sign.
};

[[nodiscard]] std::string describe(const Processors &processors, const std::string &triple);

/// Empty for any text but one from `describe`.
[[nodiscard]] Processors processorsIn(std::string_view description);

} // namespace irscope
