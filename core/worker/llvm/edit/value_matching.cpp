#include "worker/llvm/edit/value_matching.h"

#include "base/hash.h"
#include "worker/llvm/edit/parsed_edit.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <deque>

namespace irscope {
namespace {

/// Returns the function's unnamed values in the order in which LLVM numbers them.
std::vector<llvm::Value *> unnamedValuesOf(llvm::Function &function) {
    std::vector<llvm::Value *> values;
    const auto add = [&](llvm::Value &value) {
        if (!value.hasName() && !value.getType()->isVoidTy())
            values.push_back(&value);
    };
    std::ranges::for_each(function.args(), add);
    for (llvm::BasicBlock &block : function) {
        add(block);
        llvm::for_each(block, add);
    }
    return values;
}

class ValueMatcher {
public:
    ValueMatcher(const ParsedEdit &edit, llvm::Function &live)
        : edit_(edit), live_(live), numbered_(unnamedValuesOf(live)) {}

    ValueMatching run() {
        llvm::Function &parsed = edit_.function();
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
                if (llvm::Value *partner = matching_.lookup(&block))
                    pairWithin(block, llvm::cast<llvm::BasicBlock>(*partner), withOperands);
        return std::move(matching_);
    }

private:
    void pair(const llvm::Value &parsed, llvm::Value &live) {
        if (!matching_.contains(&parsed) && taken_.insert(&live).second)
            matching_[&parsed] = &live;
    }

    template <class Kind>
    void pairByLabel(const Kind &parsed) {
        llvm::Value *live = nullptr;
        if (parsed.hasName())
            live =
                live_.getValueSymbolTable() ? live_.getValueSymbolTable()->lookup(parsed.getName()) : nullptr;
        else if (const std::optional<unsigned> number = edit_.numberOf(parsed);
                 number && *number < numbered_.size())
            live = numbered_[*number];
        if (llvm::isa_and_nonnull<Kind>(live))
            pair(parsed, *live);
    }

    [[nodiscard]] std::uint64_t keyOf(const llvm::Instruction &instruction, bool withOperands) const {
        Hash key = Hash().add(instruction.getOpcode()).add(instruction.getType());
        if (withOperands)
            for (const llvm::Value *operand : instruction.operand_values())
                key.add(matching_.contains(operand) ? matching_.lookup(operand) : operand);
        return key.value();
    }

    void pairWithin(const llvm::BasicBlock &parsed, llvm::BasicBlock &live, bool withOperands) {
        std::map<std::uint64_t, std::deque<llvm::Instruction *>> free;
        for (llvm::Instruction &instruction : live)
            if (!taken_.contains(&instruction))
                free[keyOf(instruction, withOperands)].push_back(&instruction);
        for (const llvm::Instruction &instruction : parsed) {
            if (matching_.contains(&instruction))
                continue;
            const auto alike = free.find(keyOf(instruction, withOperands));
            if (alike == free.end() || alike->second.empty())
                continue;
            pair(instruction, *alike->second.front());
            alike->second.pop_front();
        }
    }

    const ParsedEdit &edit_;
    llvm::Function &live_;
    std::vector<llvm::Value *> numbered_;
    ValueMatching matching_;
    llvm::DenseSet<const llvm::Value *> taken_;
};

} // namespace

ValueMatching matchValues(const ParsedEdit &edit, llvm::Function &live) {
    return ValueMatcher(edit, live).run();
}

std::vector<llvm::BasicBlock *> unmatchedBlocks(llvm::Function &live, const ValueMatching &matching) {
    const auto matched = llvm::make_second_range(matching);
    const llvm::DenseSet<const llvm::Value *> partners(matched.begin(), matched.end());
    std::vector<llvm::BasicBlock *> unmatched;
    for (llvm::BasicBlock &block : live)
        if (!partners.contains(&block))
            unmatched.push_back(&block);
    return unmatched;
}

} // namespace irscope
