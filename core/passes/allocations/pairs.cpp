#include "passes/allocations/pairs.h"

#include "passes/allocations/calls.h"
#include "passes/allocations/lifetimes.h"
#include "passes/allocations/markers.h"
#include "passes/remarks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace irscope::allocations {
namespace {

/// Returns true if the call is `NAME(last)` or `halide_NAME(context, last)`, and matches its declaration.
bool calls(const CallBase &call, StringRef name) {
    const Function *callee = call.getCalledFunction();
    if (!callee || callee->isVarArg())
        return false;
    StringRef called = callee->getName();
    if (called.consume_front("halide_"))
        return called == name && call.arg_size() == 2 && call.getArgOperand(0)->getType()->isPointerTy();
    return called == name && call.arg_size() == 1;
}

Value *lastArgument(const CallBase &call) {
    return call.getArgOperand(call.arg_size() - 1);
}

bool isAllocation(const CallBase &call) {
    return calls(call, "malloc") && call.getType() == PointerType::getUnqual(call.getContext()) &&
           (lastArgument(call)->getType()->isIntegerTy(32) || lastArgument(call)->getType()->isIntegerTy(64));
}

bool isFree(const CallBase &call) {
    return calls(call, "free") && call.getType()->isVoidTy() &&
           lastArgument(call)->getType() == PointerType::getUnqual(call.getContext());
}

std::string obstacleInCall(const CallBase &call, ValueNames &names) {
    const std::string callee = names(*call.getCalledOperand());
    if (!isa<CallInst>(call) || call.hasOperandBundles() || call.isMustTailCall())
        return "the call of " + callee + " is an invoke, is musttail or has an operand bundle";
    if (call.arg_size() == 1 && (call.isNoBuiltin() || !call.getCalledFunction()->isDeclaration()))
        return callee + " may not be the C library's here";
    return {};
}

/// Finds the allocations that escape. It follows all pointers at once, since many may meet in one phi.
class EscapeAnalysis {
public:
    EscapeAnalysis(std::vector<MallocPair> &pairs, const Module &module)
        : pairs_(pairs), wrongCaptures_(findWrongCaptures(module)) {
        for (const auto &[number, pair] : enumerate(pairs)) {
            numbers_[pair.allocation] = number;
            derived_.insert(pair.allocation);
        }
    }

    void run() {
        SmallVector<Value *> work;
        for (unsigned followed = 0; followed < derived_.size();) {
            Value *pointer = derived_[followed++]; // The list grows meanwhile.
            for (const Use &use : pointer->uses())
                if (std::string obstacle = follow(use);
                    !obstacle.empty() && obstacles_.try_emplace(pointer, std::move(obstacle)).second)
                    work.push_back(pointer);
        }
        for (size_t i = 0; i < work.size(); ++i) {
            const std::string obstacle = obstacles_.lookup(work[i]);
            for (Value *source : sources_[work[i]])
                if (obstacles_.try_emplace(source, obstacle).second)
                    work.push_back(source);
        }
        for (MallocPair &pair : pairs_) {
            pair.obstacle = obstacleInCall(*pair.allocation, names_);
            if (pair.obstacle.empty())
                pair.obstacle = obstacles_.lookup(pair.allocation);
            if (pair.obstacle.empty() && pair.frees.empty())
                pair.obstacle = "this function never frees it";
        }
    }

private:
    void derive(const Use &use) {
        derived_.insert(use.getUser());
        sources_[use.getUser()].push_back(use);
    }

    std::string follow(const Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst, BitCastInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(user)) {
            derive(use);
            return {};
        }
        if (isa<LoadInst, ICmpInst>(user))
            return {};
        if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(user)) {
            if (use.getOperandNo() == (isa<StoreInst>(user) ? 1 : 0))
                return {};
            return isa<StoreInst>(user) && isa<AllocaInst>(user->getOperand(1))
                       ? "the pointer is stored in the variable " + names_(*user->getOperand(1)) +
                             ", which sroa has not made a plain value"
                       : "the pointer is stored in memory";
        }
        if (auto *call = dyn_cast<CallBase>(user))
            return isFree(*call) && use.getOperandNo() == call->arg_size() - 1 ? followFree(*call)
                                                                               : followCall(*call, use);
        if (isa<ReturnInst>(user))
            return "the pointer is returned";
        return std::string("the pointer escapes through ") + user->getOpcodeName();
    }

    std::string followFree(CallBase &free) {
        const auto number = numbers_.find(originOf(*lastArgument(free)));
        if (number == numbers_.end())
            return "it is freed through " + names_(*lastArgument(free)) +
                   ", which can be another pointer too";
        MallocPair &pair = pairs_[number->second];
        if (free.arg_size() != pair.allocation->arg_size() ||
            (free.arg_size() == 2 &&
             free.getArgOperand(0)->getType() != pair.allocation->getArgOperand(0)->getType()))
            return names_(*free.getCalledOperand()) + " is not the counterpart of its allocator";
        std::string obstacle = obstacleInCall(free, names_);
        if (obstacle.empty())
            pair.frees.push_back(cast<CallInst>(&free));
        return obstacle;
    }

    std::string followCall(const CallBase &call, const Use &use) {
        if (isa<AssumeInst>(call))
            return "llvm.assume states something about the pointer that a stack slot may not keep";
        const auto passed = [&](const char *risk) {
            return "the pointer is passed to " +
                   (call.isInlineAsm() ? "inline assembly" : names_(*call.getCalledOperand())) + risk;
        };
        if (!call.isArgOperand(&use) || call.isMustTailCall())
            return passed(" in a way that cannot be followed");
        const unsigned argument = call.getArgOperandNo(&use);
        if (call.getIntrinsicID() == Intrinsic::objectsize)
            return {};
        if (onlyBorrows(call, argument)) {
            if (call.getType()->isPointerTy())
                derive(use);
            return {};
        }
        const CaptureInfo captures = call.getCaptureInfo(argument);
        if (capturesAnyProvenance(captures.getOtherComponents()) ||
            wrongCaptures_.contains(call.getCalledFunction()))
            return passed(", which may keep it");
        if (!call.hasFnAttr(Attribute::NoFree) && !call.paramHasAttr(argument, Attribute::NoFree) &&
            !call.onlyReadsMemory() && !call.onlyReadsMemory(argument))
            return passed(", which may free it");
        if (capturesAnyProvenance(captures.getRetComponents()))
            derive(use);
        return {};
    }

    std::vector<MallocPair> &pairs_;
    SmallPtrSet<const Function *, 4> wrongCaptures_;
    DenseMap<const Value *, unsigned> numbers_;
    SetVector<Value *> derived_;
    DenseMap<const Value *, SmallVector<Value *, 1>> sources_;
    DenseMap<const Value *, std::string> obstacles_;
    ValueNames names_;
};

void rejectReallocation(Function &function, std::vector<MallocPair> &pairs) {
    Events events;
    for (const auto &[number, pair] : enumerate(pairs)) {
        if (!pair.obstacle.empty())
            continue;
        events[pair.allocation] = {static_cast<unsigned>(number), true};
        for (const CallInst *free : pair.frees)
            events[free] = {static_cast<unsigned>(number), false};
    }
    if (events.empty())
        return;
    PathGraph(function).visit(events, [&](Instruction &instruction, const BufferSet &live) {
        const auto event = events.find(&instruction);
        if (event != events.end() && event->second.isStart && live.test(event->second.buffer))
            pairs[event->second.buffer].obstacle = "it can run again before its free";
    });
}

} // namespace

std::vector<MallocPair> findMallocPairs(Function &function) {
    std::vector<MallocPair> pairs;
    for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction); call && isAllocation(*call))
            pairs.push_back({call});
    if (pairs.empty())
        return pairs;
    EscapeAnalysis(pairs, *function.getParent()).run();
    rejectReallocation(function, pairs);
    return pairs;
}

} // namespace irscope::allocations
