/// SPIR-V binaries: validating them and turning them into text.
#pragma once

#include "model/result.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace irscope::spirv {

using Words = std::vector<std::uint32_t>;

[[nodiscard]] Words wordsOf(const std::string &bytes);
[[nodiscard]] std::string bytesOf(const Words &words);

/// The validator's complaint, if it has one.
[[nodiscard]] std::optional<std::string> validate(const Words &words, bool forVulkan = false);

[[nodiscard]] Result<std::string> disassemble(const Words &words);

} // namespace irscope::spirv
