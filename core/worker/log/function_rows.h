/// A function or global as the log reader holds it: lines with their operands, in blocks.
#pragma once

#include "model/code.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace irscope::log {

/// How the names of the functions that the machine outliner makes start.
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
    std::optional<std::uint32_t> number; ///< What the last dump of it called it, if it has no name.
    TemplateId shape{};
    std::uint64_t opcode = 0; ///< A hash of the word that says what it does.
    llvm::SmallVector<Operand, 3> operands;
    std::optional<InstructionIndex> sent;
};

struct RowBlock {
    enum class Role : std::uint8_t { Preheader, Loop, Exit };

    /// The first is the label. In LLVM IR that has no shape, and its operands are the predecessors.
    std::vector<Row> rows;
    std::vector<Edge> edges;
    std::optional<std::size_t> profile;       ///< Which operand of the last row is its `!prof`.
    std::optional<TemplateId> commentedLabel; ///< In old LLVM IR, the text around the block's number.
    bool isEntry = false;
    bool callsOutlined = false; ///< It calls a function that the machine outliner made.
    Role role = Role::Loop;     ///< In the last dump of a loop that showed it.

    // Three hashes, each of which overlooks more than the one before.
    std::uint64_t text = 0;    ///< All but the numbers of metadata and attribute groups.
    std::uint64_t wording = 0; ///< Nor which locals it uses.
    std::uint64_t outline = 0; ///< Just the opcodes.

    /// Since the function was last dumped whole, a pass has changed a loop that this is in or next to.
    bool isTouched = false;
    std::optional<std::pair<BlockIndex, Block>> sent;

    [[nodiscard]] const Row &label() const { return rows.front(); }
    [[nodiscard]] ValueId id() const { return label().id; }
};

struct FunctionRows {
    Language language = Language::Llvm;
    std::vector<Row> head;
    std::vector<Argument> arguments;
    std::vector<RowBlock> blocks;
    /// Names for what lines use but no line defines, which happens when only a loop has been dumped.
    std::vector<Argument> unseen;
    std::string attributes; ///< As the comment above the function lists them.
};

} // namespace irscope::log
