#include "worker/spirv/result_ids.h"

#include "base/hash.h"

#include <utility>

namespace irscope::spirv {
namespace {

using enum spv::Op;

/// Returns one opcode for all merge instructions and one for all terminators: a block has one of each.
std::optional<spv::Op> roleOf(spv::Op opcode) {
    if (opcode == OpSelectionMerge || opcode == OpLoopMerge)
        return OpLoopMerge;
    if ((opcode >= OpBranch && opcode <= OpUnreachable) || opcode == OpTerminateInvocation)
        return OpBranch;
    return std::nullopt;
}

/// The optimiser drops these on reading a module, and numbers them anew on writing it.
bool hasLastingResult(const Statement &statement) {
    return statement.result != 0 && !isDebugOp(statement, DebugOp::Scope) &&
           !isDebugOp(statement, DebugOp::NoScope) && !isDebugOp(statement, DebugOp::NoLine);
}

} // namespace

void ResultIds::update(const std::vector<Statement> &statements, const Outline &outline,
                       Numbering numbering) {
    matchResults(statements, numbering);
    matchResultless(outline);
}

ValueId ResultIds::ofResult(std::uint32_t id) const {
    const auto found = byResult_.find(id);
    return found == byResult_.end() ? ValueId::None : found->second;
}

ValueId ResultIds::of(const Statement &statement) const {
    return hasLastingResult(statement) ? ofResult(statement.result) : byStatement_.at(&statement);
}

void ResultIds::matchResults(const std::vector<Statement> &statements, Numbering numbering) {
    std::vector<Defined> defined;
    for (const Statement &statement : statements) {
        if (!hasLastingResult(statement))
            continue;
        ValueId value = ValueId::None;
        if (numbering == Numbering::Kept)
            value = ofResult(statement.result);
        else if (defined.size() < defined_.size() && defined_[defined.size()].opcode == statement.opcode)
            value = defined_[defined.size()].value;
        defined.push_back(
            {statement.result, statement.opcode, value == ValueId::None ? tables_.newId() : value});
    }
    defined_ = std::move(defined);
    byResult_.clear();
    for (const Defined &each : defined_)
        byResult_.try_emplace(each.id, each.value);
}

ResultIds::Resultless ResultIds::describe(const Statement &statement, ValueId function, ValueId block) const {
    const auto start = [&](spv::Op opcode) { return Hash().add(number(function)).add(number(opcode)); };
    Hash wording = start(statement.opcode).add(statement.textBefore(statement.idRefs.size()));
    for (std::size_t i = 0; i < statement.idRefs.size(); ++i)
        wording.add(statement.textBefore(i)).add(number(ofResult(statement.idRefs[i].id)));
    // The first id operand is what is stored to, branched on or decorated.
    Hash subject = statement.idRefs.empty()
                       ? wording
                       : start(statement.opcode).add(number(ofResult(statement.idRefs.front().id)));
    const std::optional<spv::Op> role = roleOf(statement.opcode);
    return {{Hash(wording).add(number(block)).value(), wording.value(),
             Hash(role ? start(*role) : subject).add(number(block)).value(), subject.value()}};
}

void ResultIds::matchResultless(const Outline &outline) {
    Statements statements;
    std::vector<Resultless> now;
    const auto add = [&](const Statements &some, ValueId function, ValueId block) {
        for (const Statement *statement : some)
            if (!hasLastingResult(*statement)) {
                statements.push_back(statement);
                now.push_back(describe(*statement, function, block));
            }
    };
    for (const Section &section : outline.sections) {
        const ValueId owner = section.definition ? of(*section.definition) : ValueId::None;
        add(section.head, owner, ValueId::None);
        for (const Statements &block : section.blocks)
            add(block, owner, of(*block.front()));
    }

    for (std::size_t round = 0; round < Resultless().hashes.size(); ++round) {
        std::unordered_map<std::uint64_t, std::vector<Resultless *>> unmatched; // Each in reverse order.
        for (std::size_t i = resultless_.size(); i-- > 0;)
            if (resultless_[i].value != ValueId::None)
                unmatched[resultless_[i].hashes[round]].push_back(&resultless_[i]);
        for (Resultless &each : now) {
            const auto alike =
                each.value == ValueId::None ? unmatched.find(each.hashes[round]) : unmatched.end();
            if (alike != unmatched.end() && !alike->second.empty()) {
                each.value = std::exchange(alike->second.back()->value, ValueId::None);
                alike->second.pop_back();
            }
        }
    }
    byStatement_.clear();
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (now[i].value == ValueId::None)
            now[i].value = tables_.newId();
        byStatement_.try_emplace(statements[i], now[i].value);
    }
    resultless_ = std::move(now);
}

} // namespace irscope::spirv
