/// Keeps a trace in step with a SPIR-V module, of which it is handed one state after another.
#pragma once

#include "worker/spirv/result_ids.h"

namespace irscope::spirv {

/// The place in a trace of a module that a back end has made.
struct ModuleOrigin {
    std::string kernel;            ///< If the module is one of several.
    std::vector<ValueId> before;   ///< Parts of the trace that stay, and stand before the module's.
    std::vector<ValueId> after;    ///< Those that stand after them.
    std::vector<ValueId> replaced; ///< Those that go as the module comes.
    /// Those of `replaced` that live on as the function or variable of the same name.
    std::unordered_map<std::string, ValueId> inheritedIds;
};

class Recorder {
public:
    explicit Recorder(Tables &tables, ModuleOrigin descent = {});

    /// Sends what differs from the state before. The module need not be valid; the run ends with a failure
    /// if it cannot even be disassembled.
    void record(const Words &words, Numbering numbering = Numbering::Kept);
    /// The parts of the module as it was last recorded.
    [[nodiscard]] const std::vector<ValueId> &members() const { return order_; }

private:
    void inherit();
    void sendOrder();
    [[nodiscard]] Version versionOf(const Section &part, ValueId id);
    [[nodiscard]] BlockIndex blockOf(const Statements &statements, const Section &part, Version &version);
    [[nodiscard]] InstructionIndex lineOf(const Statement &statement, LineKind kind, const Section &part);
    [[nodiscard]] InstructionIndex shared(const Instruction &instruction);
    void addExits(const Statement &statement, Block &block);

    Tables &tables_;
    ModuleOrigin descent_;
    ResultIds identities_;
    Words words_;
    Outline outline_; ///< Valid only while `record` runs.
    ValueId opening_;
    ValueId closing_;
    std::vector<ValueId> order_;
    std::unordered_map<ValueId, Version> versions_;
    std::unordered_map<ValueId, std::pair<Instruction, InstructionIndex>> instructions_;
    std::unordered_map<ValueId, std::pair<Block, BlockIndex>> blocks_;
};

} // namespace irscope::spirv
