/// Turns the lines of an MLIR operation into line templates, and finds the value that each name stands for.
#pragma once

#include "worker/log/function_rows.h"
#include "worker/log/mlir/aliases.h"
#include "worker/log/mlir/structure.h"

namespace irscope::log::mlir {

/// Values and blocks have no stable ids yet. Each is a local: first come the lines, which stand for their
/// first results, then the blocks, and then the arguments and further results.
struct ParsedOperation {
    struct Line {
        TemplateId lineTemplate{};
        std::uint64_t opcode = 0; ///< A hash of the operation's name.
        llvm::SmallVector<Operand, 4> operands;
        AnnotationId location{};
    };

    Structure structure;
    std::vector<Line> lines;
    std::vector<llvm::StringRef> names;   ///< Of each local, without a "%". Empty for a line without results.
    std::vector<std::vector<Edge>> edges; ///< Of each block. Their targets are locals.
    /// The texts of annotations that depend on the dump's aliases, and what they stand for.
    std::vector<std::pair<std::string, Alias>> aliases;
    std::vector<Alias> spellings; ///< How the dump spells the annotations that the lines refer to.

    [[nodiscard]] std::uint32_t localOfBlock(std::size_t block) const {
        return structure.lines.size() + block;
    }
};

/// Returns the arguments and further results that a line defines.
[[nodiscard]] inline auto definitionsOf(const ParsedOperation::Line &line) {
    return llvm::make_filter_range(
        line.operands, [](const Operand &one) { return one.kind == Placeholder::Kind::Definition; });
}

/// Without `hasValues`, the names of values and blocks stay plain text.
[[nodiscard]] ParsedOperation parseOperation(Structure structure, bool hasValues, Aliases &aliases,
                                             Tables &tables);

} // namespace irscope::log::mlir
