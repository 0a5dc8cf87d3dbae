/// SPIR-V binaries: loading them, validating them and turning them into text.
#pragma once

#include "base/result.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irscope::spirv {

using Words = std::vector<std::uint32_t>;
constexpr std::size_t headerWords = 5;

/// Returns the literal string that starts at word `first`; empty if there is no such word.
[[nodiscard]] std::string stringIn(std::span<const std::uint32_t> words, std::size_t first);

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

/// Reads SPIR-V text, or a binary in either byte order, as a module in this machine's byte order that can be
/// disassembled. It is not validated. `name` is the input's name in error messages.
[[nodiscard]] Result<Words> load(const std::string &name, std::string bytes);

} // namespace irscope::spirv
