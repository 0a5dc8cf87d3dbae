/// Recorded code: shapes, instructions, blocks and the versions made of them.
#pragma once

#include "model/ids.h"
#include "model/resources.h"

#include <string>
#include <vector>

namespace irscope {

/// Machine IR and assembly are only ever steps of a run or of a log, never its input. In them a block's label
/// is the first of its lines, with the block's id, and a block's name has all of its sigil but a "%": "bb.3",
/// ".LBB0_3".
enum class Language : std::uint8_t { Llvm, Spirv, Machine, Assembly };

enum class LineKind : std::uint8_t {
    Instruction,
    Debug,      ///< A debug record. It stands among the instructions but is none.
    Label,      ///< Opens a block.
    Header,     ///< A function's signature, or all of a global.
    Comment,    ///< What the printer says about a header or a block.
    Closing,    ///< Ends a function.
    Attributes, ///< The definition of an attribute group.
};

/// A place in a shape's text that each instruction fills in its own way.
struct Placeholder {
    enum class Kind : std::uint8_t {
        Result,     ///< The instruction's own name.
        Local,      ///< An argument, a block or another instruction.
        Global,     ///< A function or another global.
        Annotation, ///< A metadata node or an attribute group.
        Location,   ///< The instruction's source location, with its ", !dbg"; nothing if it has none.
    };

    std::uint32_t offset = 0;
    Kind kind = Kind::Local;
    std::uint32_t operand = 0; ///< Index into the operands of whatever has this shape.
};

/// Printed text, less everything that can be renamed or renumbered. Many instructions share one shape.
struct LineTemplate {
    LineKind kind = LineKind::Instruction;
    std::string text;
    std::vector<Placeholder> placeholders; ///< In the order of their offsets.
};

/// One state of an instruction, or of any other line with a lasting identity.
struct Instruction {
    ValueId id{};
    TextId name{}; ///< Empty for a value that is printed as a number.
    TemplateId lineTemplate{};
    AnnotationId location{};
    std::vector<std::uint32_t> operands; ///< ValueIds or AnnotationIds, as the shape's holes say.
    bool operator==(const Instruction &) const = default;
};

/// A metadata node or attribute group. Equal content has one id, and so one number, through a whole trace.
struct Annotation {
    bool isAttributes = false;
    std::uint32_t number = 0;
    TemplateId lineTemplate{};
    std::vector<std::uint32_t> operands;
};

/// One successor slot of a block.
struct Edge {
    enum class Kind : std::uint8_t { Plain, True, False, Case, Default, Unwind };

    ValueId target{};
    Kind kind = Kind::Plain;
    TextId value{};         ///< Of a case.
    float probability = -1; ///< From 0 to 1 where there is a profile.
    bool operator==(const Edge &) const = default;
};

struct Block {
    ValueId id{};
    TextId name{};
    std::vector<InstructionIndex> instructions;
    std::vector<Edge> edges;
    std::vector<ValueId>
        predecessors;         ///< In use-list order, which LLVM prints and code generation depends on.
    ValueId merge{};          ///< SPIR-V: where the construct that this block heads ends.
    ValueId continueTarget{}; ///< SPIR-V: the continue target of the loop that this block heads.
    bool operator==(const Block &) const = default;
};

struct Argument {
    ValueId id{};
    TextId name{};
    bool operator==(const Argument &) const = default;
};

/// One state of a function, or of any other part of a module. Versions share the blocks that did not change.
struct Version {
    enum class Kind : std::uint8_t {
        Function,
        Declaration,
        Global,
        Preamble, ///< Lines that belong to the module itself, such as its target.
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
    TextId memory{}; ///< Its encoded MemoryFacts (memory.h), which few steps change; empty if it has none.
    bool operator==(const Version &) const = default;
};

} // namespace irscope
