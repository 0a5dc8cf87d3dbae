/// A SPIR-V module as 32-bit words.
#pragma once

#include <spirv/unified1/spirv.hpp11>

#include <cstdint>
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

/// Returns the SPIR-V version in the header, such as "1.3".
[[nodiscard]] std::string versionOf(const Words &words);

/// Returns the words of each instruction, up to the first whose length does not fit.
[[nodiscard]] std::vector<std::span<const std::uint32_t>> instructionsOf(const Words &words);

[[nodiscard]] inline spv::Op opcodeOf(std::span<const std::uint32_t> instruction) {
    return spv::Op(instruction.front() & spv::OpCodeMask);
}

/// Returns a shader module without code, on which any pass can run.
[[nodiscard]] Words emptyModule();

/// Splits modules that follow each other at their magic numbers.
[[nodiscard]] std::vector<Words> modulesIn(const Words &words);

} // namespace irscope::spirv
