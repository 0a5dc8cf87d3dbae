/// Groups the statements of a SPIR-V module into the functions and globals of a trace.
#pragma once

#include "model/code.h"
#include "worker/spirv/statements.h"

#include <unordered_map>

namespace irscope::spirv {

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
