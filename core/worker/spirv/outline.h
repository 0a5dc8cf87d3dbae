/// Sorts a module's instructions into the parts that a trace keeps versions of.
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
    std::string sourceName;         ///< Of a function: its OpName, or else the name of its entry point.
};

struct Outline {
    struct Definition {
        const Statement *statement = nullptr;
        const Statement *function = nullptr; ///< The one that it is local to, if any.
    };

    /// The first is a preamble of what belongs to the module itself. The last is another, of the names and
    /// decorations of functions and their locals, so that a function reads as it does in the disassembly.
    std::vector<Section> parts;
    std::unordered_map<std::uint32_t, Definition> definitions;
};

/// Takes invalid modules too: every statement ends up in one part.
[[nodiscard]] Outline outlineOf(const std::vector<Statement> &statements);

} // namespace irscope::spirv
