#include "passes/opencl/atomics.h"

#include "passes/builtins/lowering.h"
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
    SmallVector<Type *> types;
    for (const Value *operand : operands) {
        Type *type = types.emplace_back(operand->getType());
        if (type->isPointerTy())
            name += type->getPointerAddressSpace() ? "PU3AS" + std::to_string(type->getPointerAddressSpace())
                                                   : "P";
        name += (type->isPointerTy() && word ? word : type)->isIntegerTy(64) ? 'l' : 'i';
    }
    FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        name, FunctionType::get(result, types, false));
    if (auto *declaration = dyn_cast<Function>(callee.getCallee())) {
        declaration->setCallingConv(CallingConv::SPIR_FUNC);
        declaration->setConvergent();
    }
    CallInst *call = builder.CreateCall(callee, operands);
    call->setCallingConv(CallingConv::SPIR_FUNC);
    return call;
}

/// Returns a constant argument, or `otherwise`.
uint64_t numberOf(const Value *argument, uint64_t otherwise) {
    const auto *number = dyn_cast<ConstantInt>(argument);
    return number ? number->getLimitedValue() : otherwise;
}

/// Translates a `memory_scope`. An unknown one gets the widest.
spv::Scope scopeOf(const Value *scope) {
    using enum spv::Scope;
    constexpr spv::Scope known[] = {Invocation, Workgroup, Device, CrossDevice, Subgroup};
    const uint64_t number = numberOf(scope, std::size(known));
    return number < std::size(known) ? known[number] : CrossDevice;
}

/// Translates `CLK_*_MEM_FENCE` flags. Unknown ones order all memory.
Semantics memoryOf(const Value *flags) {
    using enum spv::MemorySemanticsMask;
    const uint64_t bits = numberOf(flags, 7);
    return (bits & 1 ? WorkgroupMemory : MaskNone) | (bits & 2 ? CrossWorkgroupMemory : MaskNone) |
           (bits & 4 ? ImageMemory : MaskNone);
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

Value *lowerFence(IRBuilder<> &builder, const CallInst &call, StringRef name) {
    using enum AtomicOrdering;
    const auto word = [&](auto number) { return builder.getInt32(unsigned(number)); };
    const Semantics memory = memoryOf(call.getArgOperand(0));
    const spv::Scope scope =
        call.arg_size() > 1 ? scopeOf(call.getArgOperand(call.arg_size() - 1)) : spv::Scope::Workgroup;
    if (name == "barrier" || name == "work_group_barrier")
        return callInstruction(
            builder, "ControlBarrier", builder.getVoidTy(),
            {word(spv::Scope::Workgroup), word(scope), word(semanticsOf(SequentiallyConsistent, memory))});
    AtomicOrdering ordering = AcquireRelease;
    if (name == "atomic_work_item_fence" && call.arg_size() == 3) {
        constexpr AtomicOrdering orders[] = {Monotonic, Acquire,        Acquire,
                                             Release,   AcquireRelease, SequentiallyConsistent};
        ordering = orders[std::min<uint64_t>(numberOf(call.getArgOperand(1), 5), 5)];
    } else if (!is_contained<StringRef>({"mem_fence", "read_mem_fence", "write_mem_fence"}, name)) {
        return nullptr;
    }
    return callInstruction(builder, "MemoryBarrier", builder.getVoidTy(),
                           {word(scope), word(semanticsOf(ordering, memory))});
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
    if (!builtin.parameters.front().isPointer)
        return call.getType()->isVoidTy() ? lowerFence(builder, call, builtin.name) : nullptr;
    const Lowering lowering = lowerSynchronisation(builtin, *call.getFunctionType());
    if (!lowering)
        return nullptr;
    Value *result = lowering(builder, SmallVector<Value *>(call.args()));
    // That lowering goes no further than the device, and OpenCL can share memory with the host.
    if (call.getCalledFunction()->getName().ends_with("memory_scope") &&
        scopeOf(call.getArgOperand(call.arg_size() - 1)) == spv::Scope::CrossDevice) {
        Instruction *atomic = &call;
        while (!atomic->isAtomic())
            atomic = atomic->getPrevNode();
        setAtomicSyncScopeID(atomic, SyncScope::System);
    }
    return result;
}

Value *spellAtomic(IRBuilder<> &builder, Instruction &instruction) {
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
