// The checks of allocas, addresses, loads and stores. The checker keeps the shadows of memory.
#include "passes/undefined/function_instrumentation.h"

#include <llvm/IR/ConstantRange.h>

#include <bit>

using namespace llvm;

namespace irscope::undefined {
namespace {

/// Returns true for a vector whose lanes are not whole bytes. It is accessed as one integer.
bool isPacked(const Type *leaf) {
    return leaf->isVectorTy() && leaf->getScalarSizeInBits() % 8 != 0;
}

} // namespace

void FunctionInstrumentation::visitAllocaInst(AllocaInst &alloca) {
    if (const auto variable = variables_.find(&alloca); variable != variables_.end()) {
        variable->second = {code_.CreateAlloca(originTypeOf(alloca.getAllocatedType())),
                            code_.CreateAlloca(bitsTypeOf(alloca.getAllocatedType()))};
        moveAfter();
        return startLifetime(&alloca, true);
    }
    use(alloca.getArraySize());
    Value *size = code_.CreateMul(
        code_.CreateZExtOrTrunc(alloca.getArraySize(), code_.getInt64Ty()),
        code_.getInt64(layout_.getTypeAllocSize(alloca.getAllocatedType()).getKnownMinValue()));
    // The first call only lets the checker refuse a size that would exhaust the stack.
    if (!alloca.isStaticAlloca())
        code_.hook(Hook::Alloca, {code_.getInt64(0), size, site(), code_.getInt64(0)});
    moveAfter();
    set({Leaf{code_.getInt32(0), code_.hook(Hook::Alloca, {&alloca, size, site(), code_.getInt64(0)})}});
}

void FunctionInstrumentation::startLifetime(Value *pointer, bool starts) {
    const auto variable = variables_.find(pointer);
    if (variable == variables_.end()) {
        code_.hook(Hook::Lifetime, {leafOf(pointer).bits, code_.getInt1(starts)});
        return;
    }
    Type *type = cast<AllocaInst>(pointer)->getAllocatedType();
    const Leaf leaf = code_.whole(code_.getInt32(originOf(Cause::Uninitialised, 0)), type);
    const unsigned width = layout_.getTypeStoreSizeInBits(type);
    code_.CreateAlignedStore(code_.getInt(APInt::getSplat(width, APInt(8, fillByte))), pointer, Align(1));
    code_.CreateStore(leaf.origin, variable->second.origin);
    code_.CreateStore(leaf.bits, variable->second.bits);
}

void FunctionInstrumentation::visitGetElementPtrInst(GetElementPtrInst &address) {
    Type *type = address.getType();
    Value *base = address.getPointerOperand();
    moveAfter();
    Leaf leaf = {originsOfNumbers(to_vector(address.operand_values()), type), leafOf(base).bits};
    if (type != base->getType())
        leaf.bits = code_.CreateVectorSplat(cast<VectorType>(type)->getElementCount(), leaf.bits);
    if (address.isInBounds() && type->isPointerTy() && !address.hasAllZeroIndices()) {
        Value *outside = code_.originFromHook(Hook::Offset, {base, leaf.bits, &address, site()});
        leaf.origin = code_.select(code_.CreateIsNull(leaf.origin), outside, leaf.origin);
    }
    // An offset that wraps round may lead back into the object.
    SmallMapVector<Value *, APInt, 4> scales;
    APInt constant(64, 0);
    if (type->isPointerTy() && address.hasNoUnsignedSignedWrap() &&
        address.collectOffset(layout_, 64, scales, constant))
        for (const auto &[index, scale] : scales)
            if (index->getType()->isIntegerTy(64) && scale.sgt(1)) {
                const APInt largest = APInt::getSignedMaxValue(64).sdiv(scale);
                leaf = poisonIf(leaf, code_.isOutside(index, ConstantRange(-largest - 1, largest + 1)),
                                Cause::NotInBounds);
            }
    if (type->isPointerTy() && address.hasNoUnsignedWrap() && !address.hasAllConstantIndices())
        leaf = poisonIf(leaf, code_.CreateICmpULT(&address, base), Cause::UnsignedOverflow);
    set({leaf});
}

Access FunctionInstrumentation::accessOf(Type *leaf, Align alignment) {
    const auto *vector = isPacked(leaf) ? nullptr : dyn_cast<FixedVectorType>(leaf);
    return {.laneSize = std::uint16_t(layout_.getTypeStoreSize(vector ? vector->getElementType() : leaf)),
            .lanes = std::uint16_t(vector ? vector->getNumElements() : 1),
            .tag = module_.tagOf(*current_),
            .alignmentLog = std::uint8_t(Log2(alignment)),
            .kind = leaf->isPtrOrPtrVectorTy() ? LaneKind::Pointer
                    : leaf->isFPOrFPVectorTy() ? LaneKind::Float
                                               : LaneKind::Integer};
}

void FunctionInstrumentation::callAccessHook(Hook hook, Value *pointer, const LeafType &leaf,
                                             Align alignment) {
    const Leaf shadow = leafOf(pointer);
    const Access access = accessOf(leaf.type, commonAlignment(alignment, leaf.offset));
    code_.hook(hook,
               {leaf.offset == 0 ? pointer : code_.CreatePtrAdd(pointer, code_.getInt64(leaf.offset)),
                shadow.bits, shadow.origin, site(), code_.getInt64(std::bit_cast<std::uint64_t>(access))});
}

Leaf FunctionInstrumentation::withMetadata(Leaf leaf, LoadInst &load) {
    if (const MDNode *ranges = load.getMetadata(LLVMContext::MD_range)) {
        Value *isOutside = nullptr;
        for (unsigned i = 0; i < ranges->getNumOperands(); i += 2) {
            const auto bound = [&](unsigned index) {
                return mdconst::extract<ConstantInt>(ranges->getOperand(index))->getValue();
            };
            Value *misses = code_.isOutside(&load, ConstantRange(bound(i), bound(i + 1)));
            isOutside = isOutside ? code_.CreateAnd(isOutside, misses) : misses;
        }
        leaf = poisonIf(leaf, isOutside, Cause::Metadata);
    }
    if (load.hasMetadata(LLVMContext::MD_nonnull))
        leaf = poisonIf(leaf, code_.CreateIsNull(&load), Cause::Metadata);
    if (const MDNode *alignment = load.getMetadata(LLVMContext::MD_align))
        leaf = poisonIf(leaf,
                        code_.isMisaligned(
                            &load, mdconst::extract<ConstantInt>(alignment->getOperand(0))->getZExtValue()),
                        Cause::Metadata);
    return leaf;
}

void FunctionInstrumentation::visitLoadInst(LoadInst &load) {
    Shadow shadow;
    if (const auto variable = variables_.find(load.getPointerOperand()); variable != variables_.end()) {
        Type *type = originTypeOf(load.getType());
        Value *origin = code_.CreateLoad(type, variable->second.origin);
        Value *isFirstRead =
            code_.CreateICmpEQ(origin, ConstantInt::get(type, originOf(Cause::Uninitialised, 0)));
        shadow.push_back(
            {code_.select(isFirstRead, ConstantInt::get(type, here(Cause::Uninitialised)), origin),
             code_.CreateLoad(bitsTypeOf(load.getType()), variable->second.bits)});
    } else {
        for (const LeafType &leaf : leavesOf(load.getType(), layout_)) {
            callAccessHook(Hook::Load, load.getPointerOperand(), leaf, load.getAlign());
            Type *originType = isPacked(leaf.type) ? code_.getInt32Ty() : originTypeOf(leaf.type);
            shadow.push_back({code_.spread(code_.read(originType, offsetof(State, origins)), leaf.type),
                              code_.read(bitsTypeOf(leaf.type), offsetof(State, bits))});
        }
    }
    if (!load.isAtomic())
        load.setAlignment(Align(1));
    moveAfter();
    if (load.getType()->isSingleValueType())
        shadow.front() = withMetadata(shadow.front(), load);
    set(shadow);
    if (load.hasMetadata(LLVMContext::MD_noundef))
        use(&load, Severity::Unspecified);
}

void FunctionInstrumentation::visitStoreInst(StoreInst &store) {
    Value *value = store.getValueOperand();
    const Shadow shadow = shadowOf(value);
    if (const auto variable = variables_.find(store.getPointerOperand()); variable != variables_.end()) {
        code_.CreateStore(shadow.front().origin, variable->second.origin);
        code_.CreateStore(shadow.front().bits, variable->second.bits);
        return;
    }
    for (const auto [leaf, own] : zip(leavesOf(value->getType(), layout_), shadow)) {
        code_.write(value, offsetof(State, value));
        if (leaf.offset != 0)
            code_.write(code_.read(leaf.type, offsetof(State, value) + leaf.offset), offsetof(State, value));
        // One poison lane of a packed vector must not spoil the others.
        code_.write(isPacked(leaf.type) ? code_.when(code_.CreateIsNotNull(code_.worstLane(own.origin)),
                                                     here(Cause::Unchecked))
                                        : own.origin,
                    offsetof(State, origins));
        code_.write(own.bits, offsetof(State, bits));
        callAccessHook(Hook::Store, store.getPointerOperand(), leaf, store.getAlign());
    }
    if (!store.isAtomic())
        store.setAlignment(Align(1));
}

void FunctionInstrumentation::updateAtomically(Value *value) {
    use(value, Severity::Undef);
    setWhole(callLibraryHook(Library::Update, {current_->getOperand(0)},
                             code_.getInt64(layout_.getTypeStoreSize(value->getType()))));
}

Value *FunctionInstrumentation::callLibraryHook(Library effect, ArrayRef<Value *> pointers, Value *size) {
    for (std::size_t i = 0; i < std::extent_v<decltype(State::pointers)>; ++i) {
        const std::size_t offset = offsetof(State, pointers) + i * sizeof(State::Pointer);
        const bool isGiven = i < pointers.size();
        // With a size of 0, the pointers do not matter.
        if (isGiven)
            useOrigins(code_.select(code_.CreateIsNull(size), code_.getInt32(0), worstOf(pointers[i])));
        code_.write(isGiven ? pointers[i] : code_.getInt64(0), offset);
        code_.write(isGiven ? leafOf(pointers[i]).bits : code_.getInt64(absentPointer),
                    offset + offsetof(State::Pointer, provenance));
    }
    return code_.originFromHook(Hook::Library, {code_.getInt8(std::uint8_t(effect)), site(), size});
}

} // namespace irscope::undefined
