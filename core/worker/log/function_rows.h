/// The log reader's representation of a function or global: blocks of rows (lines) with their operands.
#pragma once

#include "model/code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log {

/// The name prefix of the functions that the machine outliner creates.
constexpr llvm::StringLiteral outlinedPrefix = "OUTLINED_FUNCTION_";

struct Operand {
    Placeholder::Kind kind = Placeholder::Kind::Local;
    std::uint32_t id = 0;
    bool operator==(const Operand &) const = default;

    [[nodiscard]] bool isAnnotation() const {
        return kind == Placeholder::Kind::Annotation || kind == Placeholder::Kind::Location;
    }
};

struct Row {
    LineKind kind = LineKind::Instruction;
    ValueId id{};
    TextId name{};
    std::optional<std::uint32_t> number; ///< The number of an unnamed value in its last dump.
    TemplateId templateId{};
    std::uint64_t opcode = 0; ///< A hash of the opcode's text.
    llvm::SmallVector<Operand, 3> operands;
    std::optional<InstructionIndex> sent;
};

struct RowBlock {
    enum class Role : std::uint8_t { Preheader, Loop, Exit };

    /// The first row is the label. In LLVM IR it has no line template, and its operands are the predecessors.
    std::vector<Row> rows;
    std::vector<Edge> edges;
    std::optional<std::size_t> profile;       ///< The index of `!prof` among the last row's operands.
    std::optional<TemplateId> commentedLabel; ///< In old LLVM IR, the text around the block's number.
    bool isEntry = false;
    bool callsOutlined = false; ///< It calls a function that the machine outliner made.
    Role role = Role::Loop;     ///< The block's role in the last loop dump that had it.

    // Three hashes of the block. Each ignores more than the previous hash.
    std::uint64_t textHash = 0;     ///< Ignores the numbers of metadata and attribute groups.
    std::uint64_t templateHash = 0; ///< Also ignores which locals are used.
    std::uint64_t opcodeHash = 0;   ///< Covers only the opcodes.

    /// True if a pass has changed a loop with or next to this block since the function was last dumped whole.
    bool isTouched = false;
    std::optional<std::pair<BlockIndex, Block>> sent;

    [[nodiscard]] const Row &label() const { return rows.front(); }
    [[nodiscard]] ValueId id() const { return label().id; }
};

/// Maps the id of each block to its index.
[[nodiscard]] inline llvm::DenseMap<ValueId, std::size_t> indicesOf(llvm::ArrayRef<RowBlock> blocks) {
    llvm::DenseMap<ValueId, std::size_t> indices;
    for (const auto [index, block] : llvm::enumerate(blocks))
        indices[block.id()] = index;
    return indices;
}

struct FunctionRows {
    Language language = Language::Llvm;
    std::vector<Row> head;
    std::vector<Argument> arguments;
    std::vector<RowBlock> blocks;
    /// Values that are used but not defined, which happens when only a loop has been dumped.
    std::vector<Argument> undefined;
    std::string attributes; ///< The list in the "; Function Attrs:" comment.
};

} // namespace irscope::log
