/// A module's instructions as the disassembler prints them, with the place of each id in the text.
#pragma once

#include "worker/spirv/binary.h"

#include <spirv/unified1/spirv.hpp11>

#include <span>
#include <string_view>

namespace irscope::spirv {

struct Statement {
    struct Mention {
        std::uint32_t id = 0;
        std::uint32_t begin = 0; ///< At its "%".
        std::uint32_t end = 0;
    };

    spv::Op opcode{};
    std::uint32_t result = 0;             ///< 0 if it has none.
    std::span<const std::uint32_t> words; ///< In the module that it was read from.
    std::string text;
    std::vector<Mention> mentions; ///< In the order of the text, so the result comes first.

    /// The friendly name of its result, without "%".
    [[nodiscard]] std::string_view name() const {
        return std::string_view(text).substr(1, mentions.front().end - 1);
    }

    /// The text between a mention and the one before it. One past the last mention gives the rest.
    [[nodiscard]] std::string_view textBefore(std::size_t mention) const {
        const std::size_t begin = mention == 0 ? 0 : mentions[mention - 1].end;
        const std::size_t end = mention == mentions.size() ? text.size() : mentions[mention].begin;
        return std::string_view(text).substr(begin, end - begin);
    }
};

[[nodiscard]] Result<std::vector<Statement>> statementsOf(const Words &words);

} // namespace irscope::spirv
