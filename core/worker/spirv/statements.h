/// Parses a SPIR-V module into instructions with their disassembled text and the position of each id in it.
#pragma once

#include "worker/spirv/binary.h"

#include <spirv/unified1/spirv.hpp11>

#include <span>
#include <string_view>

namespace irscope::spirv {

struct Statement {
    struct IdRef {
        std::uint32_t id = 0;
        std::uint32_t begin = 0; ///< The offset of its "%" in `text`.
        std::uint32_t end = 0;
    };

    spv::Op opcode{};
    std::uint32_t result = 0;             ///< 0 if it has none.
    std::span<const std::uint32_t> words; ///< Points into the module that it was read from.
    std::string text;
    std::vector<IdRef> idRefs; ///< In the order of the text, so the result comes first.

    /// Returns the friendly name of the result, without "%".
    [[nodiscard]] std::string_view name() const {
        return std::string_view(text).substr(1, idRefs.front().end - 1);
    }

    /// Returns the text between id number `ref` and the previous id. For `idRefs.size()`, returns the rest.
    [[nodiscard]] std::string_view textBefore(std::size_t ref) const {
        const std::size_t begin = ref == 0 ? 0 : idRefs[ref - 1].end;
        const std::size_t end = ref == idRefs.size() ? text.size() : idRefs[ref].begin;
        return std::string_view(text).substr(begin, end - begin);
    }
};

[[nodiscard]] Result<std::vector<Statement>> statementsOf(const Words &words);

} // namespace irscope::spirv
