#include "worker/llvm/edit/value_matching.h"

#include "base/hash.h"
#include "worker/llvm/edit/parsed_edit.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <deque>

namespace irscope {
namespace {

/// In the order in which they are numbered.
std::vector<llvm::Value *> unnamedValuesOf(llvm::Function &function) {
    std::vector<llvm::Value *> values;
    const auto add = [&](llvm::Value &value) {
        if (!value.hasName() && !value.getType()->isVoidTy())
            values.push_back(&value);
    };
    std::ranges::for_each(function.args(), add);
    for (llvm::BasicBlock &block : function) {
        add(block);
        for (llvm::Instruction &instruction : block)
            add(instruction);
    }
    return values;
}

class Pairer {
public:
    Pairer(const Draft &draft, llvm::Function &live)
        : draft_(draft), live_(live), numbered_(unnamedValuesOf(live)) {}

    ValueMatching run() {
        llvm::Function &parsed = draft_.function();
        pair(parsed, live_);
        for (auto [argument, partner] : llvm::zip(parsed.args(), live_.args()))
            pair(argument, partner);
        for (const llvm::BasicBlock &block : parsed) {
            pairByLabel<llvm::BasicBlock>(block);
            for (const llvm::Instruction &instruction : block)
                pairByLabel<llvm::Instruction>(instruction);
        }
        pair(parsed.front(), live_.front());
        for (const bool withOperands : {true, false})
            for (const llvm::BasicBlock &block : parsed)
                if (llvm::Value *partner = pairing_.lookup(&block))
                    pairWithin(block, llvm::cast<llvm::BasicBlock>(*partner), withOperands);
        return std::move(pairing_);
    }

private:
    void pair(const llvm::Value &parsed, llvm::Value &live) {
        if (!pairing_.contains(&parsed) && taken_.insert(&live).second)
            pairing_[&parsed] = &live;
    }

    template <class Kind>
    void pairByLabel(const Kind &parsed) {
        llvm::Value *live = nullptr;
        if (parsed.hasName())
            live = live_.getValueSymbolTable()->lookup(parsed.getName());
        else if (const std::optional<unsigned> number = draft_.numberOf(parsed);
                 number && *number < numbered_.size())
            live = numbered_[*number];
        if (llvm::isa_and_nonnull<Kind>(live))
            pair(parsed, *live);
    }

    [[nodiscard]] std::uint64_t keyOf(const llvm::Instruction &instruction, bool withOperands) const {
        Hash key = Hash().add(instruction.getOpcode()).add(instruction.getType());
        if (withOperands)
            for (const llvm::Value *operand : instruction.operand_values())
                key.add(pairing_.contains(operand) ? pairing_.lookup(operand) : operand);
        return key.value();
    }

    void pairWithin(const llvm::BasicBlock &parsed, llvm::BasicBlock &live, bool withOperands) {
        std::map<std::uint64_t, std::deque<llvm::Instruction *>> free;
        for (llvm::Instruction &instruction : live)
            if (!taken_.contains(&instruction))
                free[keyOf(instruction, withOperands)].push_back(&instruction);
        for (const llvm::Instruction &instruction : parsed) {
            if (pairing_.contains(&instruction))
                continue;
            const auto alike = free.find(keyOf(instruction, withOperands));
            if (alike == free.end() || alike->second.empty())
                continue;
            pair(instruction, *alike->second.front());
            alike->second.pop_front();
        }
    }

    const Draft &draft_;
    llvm::Function &live_;
    std::vector<llvm::Value *> numbered_;
    ValueMatching pairing_;
    llvm::DenseSet<const llvm::Value *> taken_;
};

} // namespace

ValueMatching matchValues(const Draft &draft, llvm::Function &live) {
    return Pairer(draft, live).run();
}

std::vector<llvm::BasicBlock *> unmatchedBlocks(llvm::Function &live, const ValueMatching &pairing) {
    const llvm::DenseSet<const llvm::Value *> partners(llvm::from_range, llvm::make_second_range(pairing));
    std::vector<llvm::BasicBlock *> lost;
    for (llvm::BasicBlock &block : live)
        if (!partners.contains(&block))
            lost.push_back(&block);
    return lost;
}

} // namespace irscope
