#include "worker/llvm/record/memory_flow.h"

#include "worker/llvm/record/memory_allocators.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>

namespace irscope {
namespace {

using Escape = Allocation::Escape;

/// Returns the user if it is an instruction in a function. A pass may leave detached instructions behind.
const llvm::Instruction *attachedInstruction(const llvm::User *user) {
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
    return instruction && instruction->getParent() && instruction->getFunction() ? instruction : nullptr;
}

class PointerTracker {
public:
    PointerFlow follow(const llvm::Instruction &source, const llvm::Value *destination) {
        source_ = &source;
        if (destination)
            store(source, destination, /*isDirect=*/true);
        else
            reach(source);
        while (!pending_.empty()) {
            const llvm::Value *pointer = pending_.pop_back_val();
            for (const llvm::User *user : pointer->users())
                if (const llvm::Instruction *instruction = attachedInstruction(user))
                    use(*instruction, pointer);
        }
        return std::move(flow_);
    }

private:
    void reach(const llvm::Value &copy) {
        if (flow_.copies.insert(&copy).second)
            pending_.push_back(&copy);
    }

    void escape(Escape how) { flow_.escape = std::max(flow_.escape, how); }

    void use(const llvm::Instruction &user, const llvm::Value *pointer) {
        if (llvm::isa<llvm::GetElementPtrInst, llvm::BitCastInst, llvm::AddrSpaceCastInst, llvm::PHINode,
                      llvm::SelectInst, llvm::FreezeInst>(user)) {
            reach(user);
        } else if (const auto *write = llvm::dyn_cast<llvm::StoreInst>(&user)) {
            if (write->getValueOperand() == pointer)
                store(user, write->getPointerOperand(), pointer == source_);
        } else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&user)) {
            if (releasedBy(*call) == pointer)
                flow_.releases.push_back(call);
            else if (!llvm::isa<llvm::IntrinsicInst>(call))
                escape(Escape::Passed);
        } else if (const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&user)) {
            test(*comparison);
        } else if (llvm::isa<llvm::ReturnInst>(user)) {
            escape(Escape::Returned);
        } else if (llvm::isa<llvm::PtrToIntInst, llvm::InsertValueInst, llvm::InsertElementInst>(user)) {
            escape(Escape::Stored);
        }
    }

    void test(const llvm::ICmpInst &comparison) {
        if (!comparison.isEquality() ||
            llvm::none_of(comparison.operand_values(), [](const llvm::Value *operand) {
                return llvm::isa_and_nonnull<llvm::ConstantPointerNull>(operand);
            }))
            return;
        for (const llvm::User *user : comparison.users())
            if (const auto *branch = llvm::dyn_cast_or_null<llvm::BranchInst>(attachedInstruction(user)))
                flow_.nullExits.emplace_back(branch->getParent(),
                                             comparison.getPredicate() == llvm::CmpInst::ICMP_EQ ? 0 : 1);
    }

    /// Continues at the loads that can read what `writer` has stored in a local variable.
    void store(const llvm::Instruction &writer, const llvm::Value *address, bool isDirect) {
        const auto *variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(address);
        if (!variable)
            return escape(Escape::Stored);
        if (isDirect && !flow_.variable)
            flow_.variable = variable;
        llvm::SmallPtrSet<const llvm::BasicBlock *, 16> accessed;
        for (const llvm::User *user : variable->users()) {
            const llvm::Instruction *access = attachedInstruction(user);
            if (access && llvm::getLoadStorePointerOperand(access) == variable)
                accessed.insert(access->getParent());
            else if (access && access != &writer && !access->isLifetimeStartOrEnd())
                escape(Escape::Stored);
        }
        llvm::SmallPtrSet<const llvm::BasicBlock *, 32> entered;
        llvm::SmallVector<const llvm::Instruction *> starts{writer.getNextNode()};
        const auto leave = [&](const llvm::BasicBlock *block) {
            if (block->getTerminator())
                for (const llvm::BasicBlock *successor : llvm::successors(block))
                    if (successor && !successor->empty() && entered.insert(successor).second)
                        starts.push_back(&successor->front());
        };
        if (writer.isTerminator())
            leave(writer.getParent());
        while (!starts.empty())
            if (const llvm::Instruction *start = starts.pop_back_val();
                start && (!accessed.contains(start->getParent()) || survives(start, variable)))
                leave(start->getParent());
    }

    /// Follows the loads up to the next store to the variable. Returns true if the block ends first.
    bool survives(const llvm::Instruction *from, const llvm::AllocaInst *variable) {
        for (; from; from = from->getNextNode()) {
            if (llvm::getLoadStorePointerOperand(from) != variable)
                continue;
            if (llvm::isa<llvm::StoreInst>(from))
                return false;
            reach(*from);
        }
        return true;
    }

    const llvm::Value *source_ = nullptr;
    PointerFlow flow_;
    llvm::SmallVector<const llvm::Value *, 16> pending_;
};

} // namespace

PointerFlow followPointer(const llvm::Instruction &source, const llvm::Value *destination) {
    return PointerTracker().follow(source, destination);
}

} // namespace irscope
