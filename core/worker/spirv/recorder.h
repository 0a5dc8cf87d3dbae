/// Records the successive states of a SPIR-V module as versions in a trace.
#pragma once

#include "worker/spirv/locations.h"
#include "worker/spirv/result_ids.h"

namespace irscope::spirv {

/// Says where a module goes among the functions and globals already in the trace.
struct ModuleOrigin {
    std::string kernel;            ///< The name of the kernel or stage, if there are several modules.
    std::vector<ValueId> before;   ///< The functions and globals that stay, listed before the module's.
    std::vector<ValueId> after;    ///< The functions and globals that stay, listed after the module's.
    std::vector<ValueId> replaced; ///< The functions and globals that the module replaces.
    /// The ids in `replaced` that pass to the SPIR-V function or variable of the same name.
    std::unordered_map<std::string, ValueId> inheritedIds;
    bool isStage = false; ///< Then its functions are named STAGE.NAME, since each stage has a "main".
};

class Recorder {
public:
    /// Without `locations`, instructions get none.
    Recorder(Tables &tables, ModuleOrigin origin, SourceLocations *locations = nullptr);

    /// Sends the changes since the previous state. The module need not be valid, but the run ends with a
    /// failure if it cannot be disassembled.
    /// New instructions get their source locations from `debugBuild`, unless it is empty (locations.h).
    void record(const Words &words, Numbering numbering = Numbering::Kept, const Words &debugBuild = {});
    /// Returns the ids of the module's functions, globals and preambles, as last recorded.
    [[nodiscard]] const std::vector<ValueId> &members() const { return order_; }
    /// Sets the other modules' functions and globals, for the next time that the order is sent.
    void setNeighbours(std::vector<ValueId> before, std::vector<ValueId> after);

private:
    void inherit();
    void sendOrder();
    [[nodiscard]] Version versionOf(const Section &section, ValueId id);
    [[nodiscard]] BlockIndex blockOf(const Statements &statements, const Section &section, Version &version);
    [[nodiscard]] InstructionIndex lineOf(const Statement &statement, LineKind kind, const Section &section);
    [[nodiscard]] InstructionIndex shared(const Instruction &instruction);
    void addSuccessors(const Statement &statement, Block &block);

    Tables &tables_;
    ModuleOrigin origin_;
    ResultIds ids_;
    SourceLocations *sourceLocations_;
    Words words_;
    // These three are valid only while `record` runs.
    Outline outline_;
    std::span<const Statement> statements_;
    std::vector<AnnotationId> locations_;
    ValueId preambleId_;
    ValueId trailerId_;
    std::vector<ValueId> order_;
    std::unordered_map<ValueId, Version> versions_;
    std::unordered_map<ValueId, std::pair<Instruction, InstructionIndex>> instructions_;
    std::unordered_map<ValueId, std::pair<Block, BlockIndex>> blocks_;
};

} // namespace irscope::spirv
