#include "worker/llvm/record/memory_allocators.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace irscope {
namespace {

constexpr int absent = -1;

/// The arguments whose product is the size.
struct SizeArguments {
    int size = absent;
    int count = absent;
};

const llvm::Value *argument(const llvm::CallBase &call, int index) {
    return index >= 0 && static_cast<unsigned>(index) < call.arg_size() ? call.getArgOperand(index) : nullptr;
}

/// Removes one of these prefixes from a mangled name. Returns true if one matched.
bool consumeAny(llvm::StringRef &name, std::initializer_list<llvm::StringRef> starts) {
    return llvm::any_of(starts, [&](llvm::StringRef start) { return name.consume_front(start); });
}

// The placement forms of both operators take a second pointer, and leave the heap alone.
bool isOperatorNew(llvm::StringRef name) {
    if (consumeAny(name, {"_Znwm", "_Znam", "_Znwj", "_Znaj", "_Znwy", "_Znay"}))
        return name.empty() || name.starts_with("St11align_val_t") || name.starts_with("RKSt9nothrow_t") ||
               name.starts_with("12__hot_cold_t");
    return consumeAny(name, {"??2@YAPEAX_K", "??_U@YAPEAX_K", "??2@YAPAXI", "??_U@YAPAXI"}) &&
           !name.starts_with("P");
}

bool isOperatorDelete(llvm::StringRef name) {
    if (consumeAny(name, {"_ZdlPv", "_ZdaPv"}))
        return name != "S_";
    return consumeAny(name, {"??3@YAXPEAX", "??_V@YAXPEAX", "??3@YAXPAX", "??_V@YAXPAX"}) &&
           !name.starts_with("0");
}

std::optional<SizeArguments> sizeArgumentsByName(llvm::StringRef name) {
    if (isOperatorNew(name))
        return SizeArguments{0};
    if (llvm::is_contained({"malloc", "valloc", "pvalloc", "_aligned_malloc", "irscope_malloc"}, name))
        return SizeArguments{0};
    if (llvm::is_contained({"realloc", "reallocf", "aligned_alloc", "memalign", "halide_malloc"}, name))
        return SizeArguments{1};
    if (llvm::is_contained({"strdup", "strndup", "wcsdup"}, name))
        return SizeArguments{};
    return llvm::StringSwitch<std::optional<SizeArguments>>(name)
        .Case("calloc", SizeArguments{0, 1})
        .Case("reallocarray", SizeArguments{1, 2})
        .Default(std::nullopt);
}

bool isOfKind(const llvm::CallBase &call, llvm::AllocFnKind kinds) {
    const llvm::Attribute kind = call.getFnAttr(llvm::Attribute::AllocKind);
    return kind.isValid() && (kind.getAllocKind() & kinds) != llvm::AllocFnKind::Unknown;
}

std::optional<SizeArguments> sizeArgumentsByAttributes(const llvm::CallBase &call) {
    const llvm::Attribute size = call.getFnAttr(llvm::Attribute::AllocSize);
    if (!isOfKind(call, llvm::AllocFnKind::Alloc | llvm::AllocFnKind::Realloc) &&
        !(size.isValid() && call.returnDoesNotAlias()))
        return std::nullopt;
    if (!size.isValid())
        return SizeArguments{};
    const auto [bytes, count] = size.getAllocSizeArgs();
    return SizeArguments{static_cast<int>(bytes), count ? static_cast<int>(*count) : absent};
}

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

    using Accesses = llvm::SmallPtrSet<const llvm::Instruction *, 16>;

    /// Continues at the loads that can read what `writer` has stored in a local variable, or in its field.
    void store(const llvm::Instruction &writer, const llvm::Value *address, bool isDirect) {
        std::int64_t offset = 0;
        const auto *variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(
            address && address->getType()->isPointerTy()
                ? llvm::GetPointerBaseWithConstantOffset(address, offset, writer.getDataLayout())
                : nullptr);
        if (!variable)
            return escape(Escape::Stored);
        if (isDirect && !flow_.variable && address == variable)
            flow_.variable = variable;
        flow_.fields.emplace_back(variable, offset);
        const FieldUses uses = fieldUsesOf(*variable);
        if (llvm::any_of(uses.others, [&](const llvm::User *user) { return user != &writer; }))
            escape(Escape::Stored);
        Accesses accesses;
        llvm::SmallPtrSet<const llvm::BasicBlock *, 16> accessed;
        for (const auto &[access, at] : uses.accesses)
            if (at == offset) {
                accesses.insert(access);
                accessed.insert(access->getParent());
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
                start && (!accessed.contains(start->getParent()) || survives(start, accesses)))
                leave(start->getParent());
    }

    /// Follows the loads up to the next store to the variable. Returns true if the block ends first.
    bool survives(const llvm::Instruction *from, const Accesses &accesses) {
        for (; from; from = from->getNextNode()) {
            if (!accesses.contains(from))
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

llvm::StringRef calleeOf(const llvm::CallBase &call) {
    const auto *callee = llvm::dyn_cast_or_null<llvm::Function>(call.getCalledOperand());
    return callee ? llvm::GlobalValue::dropLLVMManglingEscape(callee->getName()) : "";
}

std::int64_t timesConstant(std::int64_t bytes, const llvm::Value *factor) {
    const auto *constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(factor);
    std::int64_t product = 0;
    if (bytes < 0 || !constant || constant->getValue().getActiveBits() > 63 ||
        llvm::MulOverflow(bytes, static_cast<std::int64_t>(constant->getZExtValue()), product))
        return -1;
    return product;
}

bool hasFormOfPosixMemalign(const llvm::CallBase &call) {
    return call.arg_size() == 3 && call.getType()->isIntegerTy();
}

std::optional<HeapRequest> heapRequestOf(const llvm::CallBase &call) {
    if (!call.getType()->isPointerTy()) {
        if (hasFormOfPosixMemalign(call) && calleeOf(call) == "posix_memalign")
            return HeapRequest{timesConstant(1, argument(call, 2)), argument(call, 0)};
        return std::nullopt;
    }
    std::optional<SizeArguments> arguments = sizeArgumentsByName(calleeOf(call));
    if (!arguments)
        arguments = sizeArgumentsByAttributes(call);
    if (!arguments)
        return std::nullopt;
    const std::int64_t size = timesConstant(1, argument(call, arguments->size));
    return HeapRequest{arguments->count == absent ? size
                                                  : timesConstant(size, argument(call, arguments->count))};
}

const llvm::Value *releasedBy(const llvm::CallBase &call) {
    if (const llvm::Intrinsic::ID intrinsic = call.getIntrinsicID())
        return intrinsic == llvm::Intrinsic::stackrestore ? argument(call, 0) : nullptr;
    const llvm::StringRef name = calleeOf(call);
    const bool takesFirst =
        isOperatorDelete(name) ||
        llvm::is_contained({"free", "free_sized", "free_aligned_sized", "_aligned_free", "realloc",
                            "reallocf", "reallocarray", "irscope_free", "irscope.free"},
                           name);
    const int index = takesFirst ? 0 : name == "halide_free" ? 1 : absent;
    if (index != absent)
        return argument(call, index);
    return isOfKind(call, llvm::AllocFnKind::Free | llvm::AllocFnKind::Realloc)
               ? call.getArgOperandWithAttribute(llvm::Attribute::AllocatedPointer)
               : nullptr;
}

FieldUses fieldUsesOf(const llvm::Value &address) {
    FieldUses uses;
    llvm::SmallVector<std::pair<const llvm::Value *, std::int64_t>> pending{{&address, 0}};
    while (!pending.empty()) {
        const auto [pointer, offset] = pending.pop_back_val();
        for (const llvm::Use &use : pointer->uses()) {
            const llvm::Instruction *user = attachedInstruction(use.getUser());
            if (!user || user->isLifetimeStartOrEnd())
                continue;
            const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
            llvm::APInt distance(step ? user->getDataLayout().getIndexSizeInBits(step->getAddressSpace()) : 1,
                                 0);
            const bool isStore = llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1;
            if (llvm::isa<llvm::BitCastInst>(user) ||
                (step && step->accumulateConstantOffset(user->getDataLayout(), distance)))
                pending.emplace_back(user, std::uint64_t(offset) + distance.sextOrTrunc(64).getZExtValue());
            else if (isStore || (llvm::isa<llvm::LoadInst>(user) && user->getType()->isSingleValueType() &&
                                 !user->getType()->isVectorTy()))
                uses.accesses.emplace_back(user, offset);
            else
                uses.others.push_back(user);
        }
    }
    return uses;
}

PointerFlow followPointer(const llvm::Instruction &source, const llvm::Value *destination) {
    return PointerTracker().follow(source, destination);
}

} // namespace irscope
