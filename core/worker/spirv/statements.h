/// Parses SPIR-V into instructions with their text and ids. The ids are found in the disassembly, so no
/// grammar is needed but that of the SPIRV-Tools in use.
#pragma once

#include "base/result.h"
#include "worker/spirv/words.h"

#include <string_view>

namespace irscope::spirv {

struct Statement {
    struct IdRef {
        std::uint32_t id = 0;    ///< 0 for a name that nothing defines.
        std::uint32_t begin = 0; ///< The offset of its "%" in `text`.
        std::uint32_t end = 0;
    };

    /// The instruction sets of OpExtInst that irscope tells apart.
    enum class Set : std::uint8_t { Other, OpenCl, DebugInfo, NonSemantic };

    spv::Op opcode{};
    std::uint32_t type = 0;               ///< 0 if it has none.
    std::uint32_t result = 0;             ///< 0 if it has none.
    std::span<const std::uint32_t> words; ///< Points into the module that it was read from.
    std::string text;
    std::vector<IdRef> idRefs; ///< In the order of the text, so the result comes first.
    Set set = Set::Other;

    /// Returns the friendly name of an id, by default the result, without "%".
    [[nodiscard]] std::string_view name(std::size_t ref = 0) const {
        return std::string_view(text).substr(idRefs[ref].begin + 1, idRefs[ref].end - idRefs[ref].begin - 1);
    }

    /// Returns the text between id number `ref` and the previous id. For `idRefs.size()`, returns the rest.
    [[nodiscard]] std::string_view textBefore(std::size_t ref) const {
        const std::size_t begin = ref == 0 ? 0 : idRefs[ref - 1].end;
        const std::size_t end = ref == idRefs.size() ? text.size() : idRefs[ref].begin;
        return std::string_view(text).substr(begin, end - begin);
    }

    /// Returns operand `i`, counted after the type and the result, or 0 past the end.
    std::uint32_t operator[](std::size_t i) const { return i < operands().size() ? operands()[i] : 0; }
    [[nodiscard]] std::span<const std::uint32_t> operands() const {
        return words.subspan(words.empty() ? 0 : 1 + (type != 0) + (result != 0));
    }
    /// Returns the operands that are ids.
    [[nodiscard]] std::span<const IdRef> ids() const {
        return std::span(idRefs).subspan((type != 0) + (result != 0));
    }
    [[nodiscard]] std::string stringAt(std::size_t operand) const { return stringIn(operands(), operand); }

    /// Returns true for an extended instruction that does not affect what the code computes.
    [[nodiscard]] bool isNonSemantic() const { return set == Set::DebugInfo || set == Set::NonSemantic; }
    [[nodiscard]] bool isDebugInfo() const {
        return set == Set::DebugInfo || opcode == spv::Op::OpLine || opcode == spv::Op::OpNoLine;
    }
};

/// The instructions of the sets of debug information that irscope reads.
enum class DebugOp : std::uint8_t {
    Scope = 23,
    NoScope = 24,
    Source = 35,
    SourceContinued = 102,
    Line = 103,
    NoLine = 104,
};

[[nodiscard]] inline bool isDebugOp(const Statement &statement, DebugOp which) {
    return statement.set == Statement::Set::DebugInfo && statement[1] == std::uint32_t(which);
}

/// Takes one instruction's text off the front of a disassembly, and finds where its ids are. A string in it
/// can hold "%" and line breaks. Only `text` and the ranges in `idRefs` are set.
[[nodiscard]] Statement takeStatement(std::string_view &disassembly);

/// `words` must outlive the result. The module need not be valid.
[[nodiscard]] Result<std::vector<Statement>> statementsOf(const Words &words);

} // namespace irscope::spirv
