/// The part of `FunctionEmitter` that translates addresses, loads, stores, atomics and fences.
#include "passes/resources/resource.h"
#include "worker/llvm/vulkan/functions.h"
#include "worker/llvm/vulkan/opcodes.h"

#include <llvm/Analysis/ConstantFolding.h>

using namespace llvm;

namespace irscope::vulkan {
namespace {

using enum spv::Op;

/// A subgroup's scope needs a device feature, so it is widened.
spv::Scope scopeOf(SyncScope::ID id, const LLVMContext &context) {
    const StringRef name = context.getSyncScopeName(id).value_or("");
    return id == SyncScope::SingleThread               ? spv::Scope::Invocation
           : name == "workgroup" || name == "subgroup" ? spv::Scope::Workgroup
                                                       : spv::Scope::Device;
}

/// An ordering has no effect unless it names the memory that it orders.
std::uint32_t semanticsOf(bool acquires, bool releases) {
    using enum spv::MemorySemanticsMask;
    if (!acquires && !releases)
        return 0;
    const auto ordering = acquires && releases ? AcquireRelease : acquires ? Acquire : Release;
    return std::uint32_t(ordering | UniformMemory | WorkgroupMemory);
}

AtomicOrdering orderingOf(const Instruction &access) {
    if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&access))
        return swap->getMergedOrdering();
    if (const auto *update = dyn_cast<AtomicRMWInst>(&access))
        return update->getOrdering();
    return isa<LoadInst>(access) ? cast<LoadInst>(access).getOrdering()
                                 : cast<StoreInst>(access).getOrdering();
}

bool isInBuffer(const Value *access) {
    return getLoadStoreAddressSpace(access) == space::storage;
}

} // namespace

bool FunctionEmitter::isOnlyStored(const Instruction &instruction) {
    const auto converts = IsaPred<ZExtInst, SExtInst, TruncInst, FPExtInst, FPTruncInst>;
    const auto isStore = [](const User *user) { return isa<StoreInst>(user) && isInBuffer(user); };
    if (instruction.getType()->isIntOrIntVectorTy(1))
        return false;
    if (isa<LoadInst>(instruction))
        return isInBuffer(&instruction) &&
               all_of(instruction.users(), [&](const User *user) { return converts(user) || isStore(user); });
    return converts(&instruction) && !instruction.getOperand(0)->getType()->isIntOrIntVectorTy(1) &&
           all_of(instruction.users(), isStore);
}

Pointer FunctionEmitter::pointerOf(const Value *value) {
    if (const auto *global = dyn_cast<GlobalVariable>(value))
        return variables_.global(*global);
    if (isResourceFetch(*value))
        return variables_.resource(cast<CallInst>(*value));
    const auto found = pointers_.find(value);
    return found == pointers_.end() ? Pointer{refuse(*value)} : found->second;
}

void FunctionEmitter::emitAccessChain(const Instruction &instruction, Pointer base, Type *pointee,
                                      const Words &indices) {
    const Id type = writer_.pointerType(base.storage, writer_.type(pointee, base.layout()));
    const Id id = idOf(&instruction);
    write(OpAccessChain, {type, id, base.id, indices});
    pointers_[&instruction] = {id, base.storage, base.variable};
}

void FunctionEmitter::emitAddress(const Instruction &instruction) {
    if (const auto *slot = dyn_cast<AllocaInst>(&instruction)) {
        constexpr auto storage = spv::StorageClass::Function;
        if (slot->isArrayAllocation())
            refuse(instruction);
        write(OpVariable,
              {writer_.pointerType(storage, writer_.type(slot->getAllocatedType())), idOf(slot), storage});
        pointers_[slot] = {idOf(slot), storage, idOf(slot)};
        return;
    }
    const Pointer base = pointerOf(instruction.getOperand(0));
    Words indices;
    if (const auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
        const auto *first = gep->hasIndices() ? dyn_cast<ConstantInt>(gep->getOperand(1)) : nullptr;
        if (!first || !first->isZero())
            return void(refuse(instruction));
        for (const Value *index : drop_begin(gep->indices()))
            indices.push_back(idOf(index));
        return emitAccessChain(instruction, base, gep->getResultElementType(), indices);
    }
    Type *contents = bufferContents(*instruction.getOperand(0)->getType());
    Value *index = instruction.getOperand(1);
    Type *element = contents ? GetElementPtrInst::getTypeAtIndex(contents, index) : nullptr;
    if (!element)
        return void(refuse(instruction));
    if (!contents->isStructTy())
        indices.push_back(writer_.constant(0));
    indices.push_back(idOf(index));
    emitAccessChain(instruction, base, element, indices);
}

void FunctionEmitter::emitAccess(const Instruction &access) {
    const bool isStore = isa<StoreInst>(access);
    const Pointer pointer = pointerOf(access.getOperand(isStore ? 1 : 0));
    variables_.noteAccess(pointer.variable,
                          isa<LoadInst>(access) && !access.isAtomic() ? ModRefInfo::Ref : ModRefInfo::ModRef,
                          access.isVolatile() && !access.isAtomic());
    if (access.isAtomic())
        return emitAtomic(access, pointer);
    const Words mask(access.isVolatile() ? 1 : 0, std::uint32_t(spv::MemoryAccessMask::Volatile));
    if (!isStore)
        return define(access, OpLoad, {pointer.id, mask});
    // A constant of a narrow type would need the capability for arithmetic on it.
    Type *type = access.getAccessType();
    auto *constant = dyn_cast<Constant>(access.getOperand(0));
    Constant *wide =
        constant && isInBuffer(&access) && type->isIntOrIntVectorTy() && type->getScalarSizeInBits() < 32
            ? ConstantFoldIntegerCast(constant, type->getWithNewBitWidth(32), false, access.getDataLayout())
            : nullptr;
    const Id value =
        wide ? compute(OpUConvert, writer_.storedType(type), {idOf(wide)}) : idOf(access.getOperand(0));
    write(OpStore, {pointer.id, value, mask});
}

void FunctionEmitter::emitAtomic(const Instruction &access, Pointer pointer) {
    if (access.getAccessType()->isIntegerTy(64))
        writer_.require(spv::Capability::Int64Atomics);
    const SyncScope::ID syncScope = getAtomicSyncScopeID(&access).value_or(SyncScope::System);
    const spv::Scope scope = scopeOf(syncScope, access.getContext());
    const AtomicOrdering ordering =
        scope == spv::Scope::Invocation ? AtomicOrdering::Monotonic : orderingOf(access);
    // Vulkan has no sequentially consistent operations. A full fence before each one has that effect.
    if (ordering == AtomicOrdering::SequentiallyConsistent)
        emitFence(syncScope, ordering, access.getContext());
    const bool acquires = isAcquireOrStronger(ordering) && !isa<StoreInst>(access);
    const std::uint32_t semantics =
        semanticsOf(acquires, isReleaseOrStronger(ordering) && !isa<LoadInst>(access));
    variables_.noteOrdering(semantics);
    const Words common{pointer.id, writer_.constant(unsigned(scope)), writer_.constant(semantics)};
    if (isa<LoadInst>(access))
        define(access, OpAtomicLoad, {common});
    else if (isa<StoreInst>(access))
        write(OpAtomicStore, {common, idOf(access.getOperand(0))});
    else if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&access))
        define(access, OpAtomicCompareExchange,
               {common,
                writer_.constant(
                    semanticsOf(acquires && isAcquireOrStronger(swap->getFailureOrdering()), false)),
                idOf(swap->getNewValOperand()), idOf(swap->getCompareOperand())});
    else
        define(access, opcodeOf(access), {common, idOf(access.getOperand(1))});
}

void FunctionEmitter::emitFence(SyncScope::ID scope, AtomicOrdering ordering, LLVMContext &context) {
    if (scope == SyncScope::SingleThread)
        return;
    const std::uint32_t semantics = semanticsOf(isAcquireOrStronger(ordering), isReleaseOrStronger(ordering));
    variables_.noteOrdering(semantics);
    write(OpMemoryBarrier,
          {writer_.constant(unsigned(scopeOf(scope, context))), writer_.constant(semantics)});
}

} // namespace irscope::vulkan
