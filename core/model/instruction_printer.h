/// Spells single lines of a version just as its listing has them, at a small part of a listing's cost.
#pragma once

#include "model/sparse_array.h"
#include "model/trace.h"

#include <optional>
#include <string>

namespace irscope {

/// Worth keeping from one version to the next: it reads only the blocks that the last one did not have.
class InstructionPrinter {
public:
    /// A value's own line. An argument has only its name.
    struct Found {
        ValueId block{};
        const Instruction *instruction = nullptr; ///< Null for a block, and for an argument in a header.
        std::string text;                         ///< Without indent and line breaks.
    };

    explicit InstructionPrinter(const Trace &trace) : trace_(&trace) {}

    /// From here on, locals are those of the version, and globals have the names that they have after the
    /// step.
    void setVersion(const Version &version, StepIndex step);
    [[nodiscard]] const Version *version() const { return version_; }

    /// Whether it is an argument, a block or an instruction with a result.
    [[nodiscard]] bool isLocal(ValueId id) const { return localOf(id).has_value(); }
    /// Of a local, without sigil or quotes, or else its number. Empty for anything else.
    [[nodiscard]] std::string nameOf(ValueId id) const;

    /// With its indent. Valid until the next call.
    [[nodiscard]] const std::string &print(const Instruction &instruction);
    /// Without the comment on its predecessors.
    [[nodiscard]] std::string labelOf(const Block &block);
    [[nodiscard]] std::optional<Found> find(ValueId id);

private:
    struct Local {
        TextId name{};
        std::uint32_t number = 0; ///< From the start of its group.
        std::uint32_t group = 0;  ///< 0 for none.
    };

    /// The locals of one state of a block, or of one reading of a head.
    struct Group {
        std::uint32_t reading = 0; ///< The last that it was part of.
        std::uint32_t first = 0;   ///< The number of its first unnamed local then.
        std::uint32_t unnamed = 0;
    };

    struct Definition {
        ValueId id{};
        TextId name{};
        bool isKnown = false;
        bool hasResult = false;
    };

    /// With its number in the version.
    [[nodiscard]] std::optional<Local> localOf(ValueId id) const;
    const Definition &definitionOf(InstructionIndex index);
    void addLocal(ValueId id, std::string_view sigil);
    void addGlobal(ValueId id);
    void addAnnotation(AnnotationId id);

    const Trace *trace_;
    const Version *version_ = nullptr;
    StepIndex step_{};
    std::uint32_t reading_ = 1;
    std::vector<Group> groups_{Group()};
    SparseArray<BlockIndex, std::uint32_t> blockGroups_;
    SparseArray<ValueId, Local> locals_;
    SparseArray<InstructionIndex, Definition> definitions_;
    std::string line_;
};

[[nodiscard]] bool hasResult(const LineTemplate &shape);
/// The first word of what an instruction does, such as "add", "call" or "OpLoad".
[[nodiscard]] std::string_view opcodeOf(const LineTemplate &shape);

} // namespace irscope
