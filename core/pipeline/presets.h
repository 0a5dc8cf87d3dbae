/// The predefined pipelines, such as O2, that the user can choose from.
#pragma once

#include "model/code.h"

#include <span>
#include <string_view>

namespace irscope {

struct Preset {
    std::string_view title;
    std::string_view text;
};

[[nodiscard]] std::span<const Preset> presetsFor(Language language);

} // namespace irscope
