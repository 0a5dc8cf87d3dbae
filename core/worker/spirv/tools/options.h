/// The flags of spirv-opt that are not passes, but presets or options of the optimiser or the validator.
#pragma once

#include "worker/spirv/tools/tools.h"

#include <array>

namespace irscope::spirv {

inline constexpr std::array<std::string_view, 7> relaxationNames = {
    "before-hlsl-legalization", "relax-block-layout", "relax-logical-pointer",        "relax-struct-store",
    "scalar-block-layout",      "skip-block-layout",  "workgroup-scalar-block-layout"};

[[nodiscard]] bool isPreset(const SpirvFlag &flag);

[[nodiscard]] const std::vector<std::string> &optionNames();
[[nodiscard]] bool isOption(const SpirvFlag &flag);

/// Returns the rules that the flags ask for.
[[nodiscard]] ValidationRules validationRulesFor(const std::vector<SpirvFlag> &flags);

} // namespace irscope::spirv
