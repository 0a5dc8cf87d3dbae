/// Follows the virtual registers of one function through code generation.
#pragma once

#include "analysis/history/history.h"
#include "syntax/machine_text.h"

#include <unordered_map>
#include <unordered_set>

namespace irscope {

struct Spill {
    ValueId virtualRegister{};
    StepIndex step{};                  ///< The register allocator's.
    std::vector<ValueId> instructions; ///< Those that store or reload it.
};

class RegisterHistory {
public:
    RegisterHistory(const Trace &trace, ValueId function);

    [[nodiscard]] History historyOf(ValueId id);
    /// Returns the IR values that a register holds after a step. Coalescing gives one register several.
    [[nodiscard]] std::vector<History::ValueState> irValuesOf(ValueId id, StepIndex step);
    /// Returns the values that are stored, if each store's block shows that, and else all of the register's.
    [[nodiscard]] std::vector<History::ValueState> irValuesOf(const Spill &spill);
    [[nodiscard]] std::vector<Spill> spills() const;

private:
    /// At `step`, `to` took the place of `from`, or was split from it.
    struct Renaming {
        StepIndex step{};
        ValueId from{};
        ValueId to{};         ///< None for a physical register.
        std::string physical; ///< Its name then.
        bool isSplit = false;
    };

    struct Definition {
        ValueId block{};
        const Instruction *instruction = nullptr;
    };

    [[nodiscard]] const std::vector<RegisterOperand> &operandsOf(const Instruction &instruction);
    [[nodiscard]] const std::vector<Renaming> &renamings();
    void addRenamings(const Version &before, const Version &after, StepIndex step);
    /// Returns the instructions that write the register; if none does, the first that reads it.
    [[nodiscard]] std::vector<Definition> definitionsOf(ValueId id, const Version &version);
    [[nodiscard]] History::ValueState stateOf(ValueId id, StepIndex step);
    /// Returns the IR values for which instruction selection made these instructions.
    [[nodiscard]] std::vector<History::ValueState>
    irValuesBehind(const std::unordered_set<ValueId> &writers) const;
    void addRelated(ValueId id, StepIndex step, History &history);

    const Trace &trace_;
    ValueId function_;
    std::vector<Trace::Change> changes_; ///< Those that leave machine IR.
    std::unordered_map<TemplateId, std::vector<RegisterOperand>> operands_;
    std::optional<std::vector<Renaming>> renamings_;
    InstructionPrinter printer_{trace_};
};

} // namespace irscope
