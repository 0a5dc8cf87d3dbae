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

/// The options of the SPIR-V validator.
struct ValidationRules {
    std::string environment;              ///< As `--target-env` names it; empty for the newest plain SPIR-V.
    std::vector<std::string> relaxations; ///< Names of the validator's flags, such as "scalar-block-layout".
};

[[nodiscard]] std::vector<std::string> relaxationNames();

/// Returns the validator's error message, or nothing if the module is valid.
[[nodiscard]] std::optional<std::string> validate(const Words &words, const ValidationRules &rules = {});

/// The style of a disassembly. `Bare` has no header and no indent.
enum class Layout : bool { AsSpirvDis, Bare };

[[nodiscard]] Result<std::string> disassemble(const Words &words, Layout layout = Layout::AsSpirvDis);

/// Returns the SPIR-V version in the header, such as "1.3".
[[nodiscard]] std::string versionOf(const Words &words);

} // namespace irscope::spirv
