#include "worker/llvm/record/remarks.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace irscope {
namespace {

/// The properties of its instruction that a remark reveals. An empty field matches anything.
struct RemarkHints {
    explicit RemarkHints(const llvm::DiagnosticInfoOptimizationBase &remark) {
        for (const llvm::DiagnosticInfoOptimizationBase::Argument &argument : remark.getArgs()) {
            if (argument.Key == "Callee")
                callee = argument.Val;
            else if (argument.Key == "Inst")
                opcode = argument.Val;
            else if (argument.Key == "InstName")
                name = argument.Val;
        }
        const llvm::StringRef kind = remark.getRemarkName();
        if (kind.starts_with("Load"))
            opcode = "load";
        else if (kind.starts_with("tailcall"))
            opcode = "call";
        isUnused = kind == "LoadElim" || kind == "LoadPRE"; // gvn has replaced it, and is about to delete it.
        if (remark.isLocationAvailable())
            position = {remark.getLocation().getLine(), remark.getLocation().getColumn()};
    }

    [[nodiscard]] bool isEmpty() const { return callee.empty() && opcode.empty() && !position; }

    [[nodiscard]] bool matches(const llvm::Instruction &instruction) const {
        const llvm::DebugLoc &location = instruction.getDebugLoc();
        if (position && (!location || std::pair(location.getLine(), location.getCol()) != *position))
            return false;
        if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); !callee.empty())
            return call && call->getCalledOperand()->getName() == callee;
        // A call of an intrinsic is given as "call llvm.NAME".
        return (opcode.empty() || opcode.split(' ').first == instruction.getOpcodeName()) &&
               (name.empty() || instruction.getName() == name) && (!isUnused || instruction.use_empty());
    }

    llvm::StringRef callee;
    llvm::StringRef opcode;
    llvm::StringRef name;
    bool isUnused = false;
    std::optional<std::pair<unsigned, unsigned>> position;
};

} // namespace

ValueId RemarkLocator::takeDeletedCall(const GlobalState &caller, ValueId callee) {
    for (const BodyState::Entry &entry : caller.body.blocks)
        for (const RecordedBlock::Row &row : entry.recorded->rows)
            if (llvm::is_contained(entry.recorded->operandsOf(row), number(callee)) &&
                caller.freed.contains(row.address) && taken_.insert(number(row.id)).second)
                return row.id;
    return ValueId::None;
}

void RemarkLocator::locate(Remark &remark, const llvm::DiagnosticInfoOptimizationBase &source) {
    const GlobalState *state = ids_.knownGlobal(&source.getFunction());
    const auto *onIr = llvm::dyn_cast<llvm::DiagnosticInfoIROptimization>(&source);
    const llvm::Value *region = onIr ? onIr->getCodeRegion() : nullptr;
    const auto *block = llvm::dyn_cast_or_null<llvm::BasicBlock>(region);
    if (!state)
        return;
    remark.functionId = state->version.id;
    remark.block = ids_.knownId(block);
    const RemarkHints hints(source);
    if (!block || hints.isEmpty())
        return;
    if (!hints.callee.empty() && source.isPassed()) {
        if (const GlobalState *callee =
                ids_.knownGlobal(source.getFunction().getParent()->getFunction(hints.callee)))
            remark.instruction = takeDeletedCall(*state, callee->version.id);
        return;
    }
    const llvm::Instruction *found = nullptr;
    for (const llvm::Instruction &instruction : *block) {
        if (!hints.matches(instruction))
            continue;
        if (!hints.callee.empty()) {
            const ValueId id = ids_.knownId(&instruction);
            if (!taken_.insert(number(id)).second)
                continue;
            remark.instruction = id;
            return;
        }
        if (std::exchange(found, &instruction))
            return;
    }
    remark.instruction = ids_.knownId(found);
}

} // namespace irscope
