/// The recorded form of the IR: line templates, instructions, blocks, and versions of functions and globals.
#pragma once

#include "model/ids.h"
#include "model/resources.h"

#include <string>
#include <vector>

namespace irscope {

/// Machine IR and assembly occur only in the steps of a run or log, never as its input. In both, a block's
/// label is its first line and has the block's id, and a block's name includes its prefix except for a "%":
/// "bb.3", ".LBB0_3". In MLIR too a label is a line of its block, and its name has the prefix: "^bb3".
enum class Language : std::uint8_t { Llvm, Spirv, Machine, Assembly, Mlir };

[[nodiscard]] constexpr bool isMachineCode(Language language) {
    return language == Language::Machine || language == Language::Assembly;
}

enum class LineKind : std::uint8_t {
    Instruction,
    Debug,      ///< A debug record. It is listed among the instructions but is not one.
    Label,      ///< Opens a block.
    Header,     ///< A function's signature, or the whole definition of a global.
    Comment,    ///< A comment that the IR printer adds to a header or a block.
    Closing,    ///< Ends a function. In MLIR it ends a region, and may open the next, as `} else {` does.
    Attributes, ///< The definition of an attribute group.
};

/// A position in a line template's text where each instruction inserts its own name or reference.
struct Placeholder {
    enum class Kind : std::uint8_t {
        Result,     ///< The instruction's own name.
        Local,      ///< An argument, a block or another instruction.
        Global,     ///< A function or another global.
        Annotation, ///< A metadata node or an attribute group.
        Location,   ///< The instruction's source location, with its ", !dbg"; empty if it has none.
        Definition, ///< MLIR: an argument or a further result that the line defines.
    };

    std::uint32_t offset = 0;
    Kind kind = Kind::Local;
    std::uint32_t operand = 0; ///< Index into the operands of the instruction or annotation.
};

/// A line's text with placeholders for all that can be renamed or renumbered. Many instructions share one.
struct LineTemplate {
    LineKind kind = LineKind::Instruction;
    std::string text;
    std::vector<Placeholder> placeholders; ///< In the order of their offsets.
};

/// One state of an instruction, or of any other line that has a stable id.
struct Instruction {
    ValueId id{};
    TextId name{}; ///< Empty for a value that is printed as a number.
    TemplateId lineTemplate{};
    AnnotationId location{};
    std::vector<std::uint32_t> operands; ///< ValueIds or AnnotationIds, depending on the placeholder's kind.
    bool operator==(const Instruction &) const = default;
};

/// A metadata node or attribute group. Equal content has the same id and number throughout a trace. In MLIR
/// it is an attribute, location or type that can have an alias, and its text has all aliases expanded.
struct Annotation {
    bool isAttributes = false;
    std::uint32_t number = 0;
    TemplateId lineTemplate{};
    std::vector<std::uint32_t> operands;
    bool isMlir = false;
};

/// A control-flow edge: one successor slot of a block.
struct Edge {
    /// Region leads from an MLIR block into a region of one of its operations.
    enum class Kind : std::uint8_t { Plain, True, False, Case, Default, Unwind, Region };

    ValueId target{};
    Kind kind = Kind::Plain;
    TextId value{};         ///< The case value for Kind::Case, and the operation's name for Kind::Region.
    float probability = -1; ///< From 0 to 1 where there is a profile.
    bool operator==(const Edge &) const = default;
};

/// Deeper regions of MLIR are shown as plain lines.
constexpr int maxRegionDepth = 200;

struct Block {
    ValueId id{};
    TextId name{};
    std::vector<InstructionIndex> instructions;
    std::vector<Edge> edges;
    /// In use-list order, which LLVM prints and code generation depends on.
    std::vector<ValueId> predecessors;
    ValueId merge{};          ///< SPIR-V: the merge block of the construct that this block heads.
    ValueId continueTarget{}; ///< SPIR-V: the continue target of the loop that this block heads.
    /// MLIR: the line that opens the block's region. A version lists the blocks in the order of their text.
    ValueId parent{};
    std::uint16_t indent = 0; ///< MLIR: the indent of its operations within the function.

    bool operator==(const Block &) const = default;
};

struct Argument {
    ValueId id{};
    TextId name{};
    bool operator==(const Argument &) const = default;
};

/// The text that stands for an annotation of MLIR, such as "#map1" or "loc(#loc4)".
struct Alias {
    AnnotationId annotation{};
    TextId text{};

    bool operator==(const Alias &) const = default;
};

/// What MLIR's printer chooses anew for each dump, and what therefore is no part of the code.
struct Spelling {
    std::vector<Argument> names; ///< Of all values and blocks.
    std::vector<Alias> aliases;  ///< Sorted by annotation.
    std::uint16_t indent = 0;    ///< Of the function or global within the module.
    /// True if the version differs from the one before in nothing else. Its step does not count as changing
    /// it.
    bool isOnlyChange = false;

    bool operator==(const Spelling &) const = default;
};

/// One state of a function or global. Versions share the blocks that did not change.
struct Version {
    enum class Kind : std::uint8_t {
        Function,
        Declaration,
        Global,
        Preamble, ///< Module-level lines, such as the target triple.
    };

    ValueId id{};
    Kind kind = Kind::Function;
    Language language = Language::Llvm;
    TextId name{};
    TextId demangled{};                        ///< Empty unless the name is mangled.
    std::vector<InstructionIndex> headerLines; ///< The lines before the first block.
    std::vector<Argument> arguments;
    std::vector<BlockIndex> blocks;
    std::uint32_t size = 0; ///< The number of instructions.
    ResourceFacts resources;
    TextId memory{}; ///< The encoded MemoryFacts (memory.h), which few steps change; empty if none.
    /// In a GPU function, the blocks whose branch can go different ways in the threads of one wave. Sorted.
    std::vector<ValueId> divergentBlocks;
    Spelling spelling;
    bool operator==(const Version &) const = default;
};

} // namespace irscope
