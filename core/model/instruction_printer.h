/// Prints the lines of a version: fills the placeholders of their templates with the names at a step.
#pragma once

#include "model/listing.h"
#include "model/sparse_array.h"
#include "model/trace.h"

#include <optional>
#include <string>
#include <unordered_map>

namespace irscope {

/// Reuse one printer for successive versions: it scans only the blocks that the previous version lacked.
class InstructionPrinter {
public:
    /// The line that defines a value. For an argument, the text is only its name.
    struct Found {
        ValueId block{};
        const Instruction *instruction = nullptr; ///< Null for a block, and for an argument in a header.
        std::string text;                         ///< Without indent and line breaks.
    };

    explicit InstructionPrinter(const Trace &trace, StepIndex step = {}) : trace_(&trace), step_(step) {}

    /// Selects the version that local names come from. Globals get the names that they have after `step`.
    /// With `headerOnly`, the blocks are not scanned, and their locals stay unknown for this version.
    void setVersion(const Version &version, StepIndex step, bool headerOnly = false);
    [[nodiscard]] const Version *version() const { return version_; }

    /// Returns true for an argument, a block or an instruction with a result.
    [[nodiscard]] bool isLocal(ValueId id) const { return localOf(id).has_value(); }
    /// Returns a local's name without sigil or quotes, or its number if unnamed. Empty if it is not a local.
    [[nodiscard]] std::string nameOf(ValueId id) const;

    /// Returns the instruction's text with its indent. The reference is valid until the next call.
    [[nodiscard]] const std::string &print(const Instruction &instruction);
    /// Returns the block's label line, without the "preds" comment.
    [[nodiscard]] std::string labelOf(const Block &block);
    [[nodiscard]] std::optional<Found> find(ValueId id);

    /// These append text and references to a line, in the line's language.
    void addInstruction(Line &line, const Instruction &instruction);
    void addReference(Line &line, Placeholder::Kind kind, std::uint32_t id, std::string_view sigil = "%");
    void addLabel(Line &line, const Block &block);

private:
    struct Local {
        TextId name{};
        std::uint32_t number = 0; ///< Relative to the start of its group.
        std::uint32_t group = 0;  ///< 0 for none.
    };

    /// The locals of one state of a block, or of the header lines in one generation (change of version).
    struct Group {
        std::uint32_t generation = 0; ///< The last generation that included this group.
        std::uint32_t first = 0;      ///< The number of its first unnamed local in that generation.
        std::uint32_t unnamed = 0;
    };

    struct Definition {
        ValueId id{};
        TextId name{};
        bool isKnown = false;
        bool hasResult = false;
    };

    /// Returns the local with its number in the current version, or nullopt if the version lacks it.
    [[nodiscard]] std::optional<Local> localOf(ValueId id) const;
    const Definition &definitionOf(InstructionIndex index);
    const std::string &globalName(ValueId id, Language language);
    void addAnnotation(std::string &text, AnnotationId id) const;
    Line &clearedLine();

    const Trace *trace_;
    const Version *version_ = nullptr;
    StepIndex step_;
    std::uint32_t generation_ = 1;
    std::vector<Group> groups_{Group()};
    SparseArray<BlockIndex, std::uint32_t> blockGroups_;
    SparseArray<ValueId, Local> locals_;
    SparseArray<InstructionIndex, Definition> definitions_;
    std::unordered_map<ValueId, std::pair<StepIndex, std::string>> globals_; ///< Names, each for one step.
    Line line_;
};

/// Returns the locals or the globals that an instruction refers to, in the order of its text.
[[nodiscard]] std::vector<ValueId> operandsOf(const Trace &trace, const Instruction &instruction,
                                              Placeholder::Kind kind);
[[nodiscard]] bool hasResult(const LineTemplate &lineTemplate);
/// Returns an instruction's text from its opcode on. `text` must start after the name of the result.
[[nodiscard]] std::string_view operationIn(std::string_view text);
/// Returns the name of an MLIR operation, in its custom or generic form. `text` must lack the names of
/// results.
[[nodiscard]] std::string_view mlirOpcodeIn(std::string_view text);
/// Returns the instruction's opcode, such as "add", "call" or "OpLoad".
[[nodiscard]] std::string_view opcodeOf(const LineTemplate &lineTemplate);

} // namespace irscope
