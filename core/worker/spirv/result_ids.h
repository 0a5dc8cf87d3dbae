/// Gives the instructions of one state of a module after another their lasting ids.
#pragma once

#include "worker/common/tables.h"
#include "worker/spirv/outline.h"

#include <array>

namespace irscope::spirv {

/// Whether a step kept result ids, or gave out new ones and changed nothing else.
enum class Numbering : bool { Kept, Renewed };

/// An instruction is known by its result id. One that has none is known by what it says and where it is.
class ResultIds {
public:
    explicit ResultIds(Tables &tables) : tables_(tables) {}

    /// Makes a result of the first state the same thing as something that the trace has already.
    void inherit(std::uint32_t id, ValueId value) { byResult_[id] = value; }
    /// Moves on to the module's next state.
    void update(const std::vector<Statement> &statements, const Outline &outline, Numbering numbering);

    /// None for an id that nothing defines.
    [[nodiscard]] ValueId ofResult(std::uint32_t id) const;
    [[nodiscard]] ValueId of(const Statement &statement) const;

private:
    struct Defined {
        std::uint32_t id = 0;
        spv::Op opcode{};
        ValueId value{};
    };

    /// An instruction without a result, with hashes of it that ask for less and less.
    struct Nameless {
        std::array<std::uint64_t, 4> likenesses{};
        ValueId value{};
    };

    void matchResults(const std::vector<Statement> &statements, Numbering numbering);
    void matchNameless(const Outline &outline);
    [[nodiscard]] Nameless describe(const Statement &statement, ValueId function, ValueId block) const;

    Tables &tables_;
    std::vector<Defined> defined_; ///< In the module's order.
    std::vector<Nameless> nameless_;
    std::unordered_map<std::uint32_t, ValueId> byResult_;
    std::unordered_map<const Statement *, ValueId> byStatement_;
};

} // namespace irscope::spirv
