/// Assigns stable ids to SPIR-V instructions, by matching each state of a module with the previous one.
#pragma once

#include "worker/spirv/outline.h"
#include "worker/writer/tables.h"

#include <llvm/ADT/DenseMap.h>

#include <array>

namespace irscope::spirv {

/// Says if a step kept the result ids, or renumbered them and changed nothing else.
enum class Numbering : bool { Kept, Renewed };

/// Matches an instruction by its result id or, if it has none, by its text and its block.
class ResultIds {
public:
    explicit ResultIds(Tables &tables) : tables_(tables) {}

    /// Gives a result id of the first state a stable id that the trace already has.
    void inherit(std::uint32_t id, ValueId value) { byResult_[id] = value; }
    /// Assigns ids for the module's next state.
    void update(const std::vector<Statement> &statements, const Outline &outline, Numbering numbering);

    /// Returns the stable id for a result id, or `ValueId::None` if nothing defines it.
    [[nodiscard]] ValueId ofResult(std::uint32_t id) const;
    [[nodiscard]] ValueId of(const Statement &statement) const;

private:
    struct Defined {
        std::uint32_t id = 0;
        spv::Op opcode{};
        ValueId value{};
    };

    /// An instruction without a lasting result, with hashes for matching it, from the strictest to the
    /// loosest.
    struct Resultless {
        std::array<std::uint64_t, 4> hashes{};
        ValueId value{};
    };

    void matchResults(const std::vector<Statement> &statements, Numbering numbering);
    void matchResultless(const Outline &outline);
    [[nodiscard]] Resultless describe(const Statement &statement, ValueId function, ValueId block) const;

    Tables &tables_;
    std::vector<Defined> defined_; ///< In the module's order.
    std::vector<Resultless> resultless_;
    llvm::DenseMap<std::uint64_t, ValueId> byResult_;
    llvm::DenseMap<const Statement *, ValueId> byStatement_;
};

} // namespace irscope::spirv
