/// SPIR-V binaries: validating them and turning them into text.
#pragma once

#include "base/result.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace irscope::spirv {

using Words = std::vector<std::uint32_t>;

[[nodiscard]] Words wordsOf(const std::string &bytes);
[[nodiscard]] std::string bytesOf(const Words &words);

/// What a module is judged by.
struct ValidationRules {
    std::string environment;              ///< As `--target-env` names it; empty for the newest plain SPIR-V.
    std::vector<std::string> relaxations; ///< Names of the validator's flags, such as "scalar-block-layout".
};

[[nodiscard]] std::vector<std::string> relaxationNames();

/// The validator's complaint, if it has one.
[[nodiscard]] std::optional<std::string> validate(const Words &words, const ValidationRules &rules = {});

/// Bare text has no header and no indent.
enum class Layout : bool { AsSpirvDis, Bare };

[[nodiscard]] Result<std::string> disassemble(const Words &words, Layout layout = Layout::AsSpirvDis);

/// Such as "1.3", from the header.
[[nodiscard]] std::string versionOf(const Words &words);

} // namespace irscope::spirv
