#include "passes/opencl/atomics.h"

#include "passes/builtins/lowering.h"
#include "passes/builtins/memory_order.h"
#include "passes/opencl/calls.h"
#include "passes/resources/resource.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>
#include <spirv/unified1/spirv.hpp11>

using namespace llvm;

namespace irscope {
namespace {

using Semantics = spv::MemorySemanticsMask;

/// Calls the function that stands for an instruction. A pointer points to integers of the type `word`.
Value *callInstruction(IRBuilder<> &builder, StringRef instruction, Type *result, ArrayRef<Value *> operands,
                       const Type *word = nullptr) {
    std::string name = "__spirv_" + instruction.str();
    name = "_Z" + std::to_string(name.size()) + name;
    for (const Value *operand : operands) {
        Type *type = operand->getType();
        if (type->isPointerTy())
            name += type->getPointerAddressSpace() ? "PU3AS" + std::to_string(type->getPointerAddressSpace())
                                                   : "P";
        name += (type->isPointerTy() && word ? word : type)->isIntegerTy(64) ? 'l' : 'i';
    }
    return callBuiltin(builder, name, result, operands);
}

Semantics memoryOf(const Value *flags) {
    return fencedMemory(flags, Semantics::CrossWorkgroupMemory);
}

Semantics semanticsOf(AtomicOrdering ordering, Semantics memory) {
    using enum spv::MemorySemanticsMask;
    switch (ordering) {
    case AtomicOrdering::Acquire:
        return Acquire | memory;
    case AtomicOrdering::Release:
        return Release | memory;
    case AtomicOrdering::AcquireRelease:
        return AcquireRelease | memory;
    case AtomicOrdering::SequentiallyConsistent:
        return SequentiallyConsistent | memory;
    default:
        return MaskNone;
    }
}

Value *lowerFence(IRBuilder<> &builder, ArrayRef<Value *> x, StringRef name) {
    const auto word = [&](auto number) { return builder.getInt32(unsigned(number)); };
    const Semantics memory = memoryOf(x[0]);
    if (is_contained<StringRef>({"barrier", "work_group_barrier", "sub_group_barrier"}, name)) {
        const spv::Scope waiting = name == "sub_group_barrier" ? spv::Scope::Subgroup : spv::Scope::Workgroup;
        return callInstruction(builder, "ControlBarrier", builder.getVoidTy(),
                               {word(waiting), word(memoryScopeAt(x, 1, waiting)),
                                word(semanticsOf(AtomicOrdering::SequentiallyConsistent, memory))});
    }
    if (!isFenceName(name))
        return nullptr;
    const AtomicOrdering ordering = x.size() > 1 ? memoryOrderAt(x, 1) : AtomicOrdering::AcquireRelease;
    return callInstruction(
        builder, "MemoryBarrier", builder.getVoidTy(),
        {word(memoryScopeAt(x, 2, spv::Scope::Workgroup)), word(semanticsOf(ordering, memory))});
}

StringRef instructionOf(AtomicRMWInst::BinOp operation) {
    using Update = AtomicRMWInst;
    constexpr std::pair<Update::BinOp, StringLiteral> names[] = {
        {Update::Xchg, "AtomicExchange"}, {Update::Add, "AtomicIAdd"}, {Update::Sub, "AtomicISub"},
        {Update::And, "AtomicAnd"},       {Update::Or, "AtomicOr"},    {Update::Xor, "AtomicXor"},
        {Update::Min, "AtomicSMin"},      {Update::Max, "AtomicSMax"}, {Update::UMin, "AtomicUMin"},
        {Update::UMax, "AtomicUMax"}};
    const auto *found = find_if(names, [&](const auto &each) { return each.first == operation; });
    return found == std::end(names) ? StringRef() : StringRef(found->second);
}

} // namespace

Value *lowerSynchronisationForOpenCl(IRBuilder<> &builder, CallInst &call, const BuiltinSignature &builtin) {
    const SmallVector<Value *> arguments(call.args());
    if (!builtin.parameters.front().isPointer)
        return call.getType()->isVoidTy() ? lowerFence(builder, arguments, builtin.name) : nullptr;
    const Lowering lowering = lowerSynchronisation(builtin, *call.getFunctionType());
    return lowering ? lowering(builder, arguments) : nullptr;
}

Value *lowerAtomicInstruction(IRBuilder<> &builder, Instruction &instruction) {
    Type *word =
        instruction.isAtomic() && !isa<FenceInst>(instruction) ? instruction.getAccessType() : nullptr;
    if (!word || !(word->isIntegerTy(32) || word->isIntegerTy(64)))
        return nullptr;
    Value *pointer = instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0);
    const unsigned from = pointer->getType()->getPointerAddressSpace();
    const Semantics memory = memoryOf(builder.getInt32(from == space::workgroup ? 1
                                                       : from == space::global  ? 2
                                                                                : 3));
    const auto order = [&](AtomicOrdering ordering) {
        return builder.getInt32(unsigned(semanticsOf(ordering, memory)));
    };
    Value *scope = builder.getInt32(
        unsigned(StringSwitch<spv::Scope>(
                     builder.getContext().getSyncScopeName(*getAtomicSyncScopeID(&instruction)).value_or(""))
                     .Case("singlethread", spv::Scope::Invocation)
                     .Case("subgroup", spv::Scope::Subgroup)
                     .Case("workgroup", spv::Scope::Workgroup)
                     .Case("device", spv::Scope::Device)
                     .Default(spv::Scope::CrossDevice)));

    if (const auto *load = dyn_cast<LoadInst>(&instruction))
        return callInstruction(builder, "AtomicLoad", word, {pointer, scope, order(load->getOrdering())},
                               word);
    if (auto *store = dyn_cast<StoreInst>(&instruction))
        return callInstruction(builder, "AtomicStore", builder.getVoidTy(),
                               {pointer, scope, order(store->getOrdering()), store->getValueOperand()}, word);
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
        const StringRef name = instructionOf(update->getOperation());
        return name.empty()
                   ? nullptr
                   : callInstruction(builder, name, word,
                                     {pointer, scope, order(update->getOrdering()), update->getValOperand()},
                                     word);
    }
    auto &swap = cast<AtomicCmpXchgInst>(instruction);
    Value *old =
        callInstruction(builder, "AtomicCompareExchange", word,
                        {pointer, scope, order(swap.getMergedOrdering()), order(swap.getFailureOrdering()),
                         swap.getNewValOperand(), swap.getCompareOperand()},
                        word);
    Value *succeeded = builder.CreateICmpEQ(old, swap.getCompareOperand());
    return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(swap.getType()), old, 0),
                                     succeeded, 1);
}

} // namespace irscope
