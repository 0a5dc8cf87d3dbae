/// Parses a SPIR-V module into statements, and groups them into the functions and globals of a trace.
#pragma once

#include "model/code.h"
#include "worker/spirv/binary.h"

#include <spirv/unified1/spirv.hpp11>

#include <span>
#include <string_view>
#include <unordered_map>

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

/// Parses a SPIR-V module into instructions with their disassembled text and the position of each id in it.
[[nodiscard]] Result<std::vector<Statement>> statementsOf(const Words &words);

using Statements = std::vector<const Statement *>;

struct Section {
    Version::Kind kind = Version::Kind::Preamble;
    const Statement *definition = nullptr; ///< Null for a preamble.
    /// A global's definition is followed by its names and decorations; a function's, by its parameters.
    Statements head;
    std::vector<Statements> blocks; ///< Each starts with its label.
    std::string sourceName;         ///< A function's OpName, or else the name of its entry point.
};

struct Outline {
    struct Definition {
        const Statement *statement = nullptr;
        const Statement *function = nullptr; ///< The enclosing OpFunction, if any.
    };

    /// The first section is a preamble of module-level instructions. The last is another, with the names and
    /// decorations of functions and their locals, so that a function reads as in the disassembly.
    std::vector<Section> sections;
    std::unordered_map<std::uint32_t, Definition> definitions;
};

/// Groups the statements. The module may be invalid: every statement ends up in one section.
[[nodiscard]] Outline outlineOf(const std::vector<Statement> &statements);

} // namespace irscope::spirv
