#include "passes/undefined/shadows.h"

#include "passes/scalar_types.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/ConstantRange.h>

using namespace llvm;

namespace irscope::undefined {
namespace {

void addLeaves(Type *type, std::uint64_t offset, const DataLayout &layout,
               SmallVectorImpl<LeafType> &leaves) {
    if (auto *structure = dyn_cast<StructType>(type)) {
        for (const auto [index, element] : enumerate(structure->elements()))
            addLeaves(element, offset + layout.getStructLayout(structure)->getElementOffset(index), layout,
                      leaves);
    } else if (auto *array = dyn_cast<ArrayType>(type)) {
        for (std::uint64_t i = 0; i < array->getNumElements(); ++i)
            addLeaves(array->getElementType(), offset + i * layout.getTypeAllocSize(array->getElementType()),
                      layout, leaves);
    } else if (type->isSized()) {
        leaves.push_back({type, offset});
    }
}

} // namespace

SmallVector<LeafType, 1> leavesOf(Type *type, const DataLayout &layout) {
    SmallVector<LeafType, 1> leaves;
    addLeaves(type, 0, layout, leaves);
    return leaves;
}

bool canHaveShadow(Type *type, const DataLayout &layout) {
    if (!type->isSized())
        return !type->isTokenTy() && !type->isTargetExtTy();
    if (type->isScalableTy() || layout.getTypeStoreSize(type) > largestAccess)
        return false;
    return all_of(leavesOf(type, layout), [](const LeafType &leaf) {
        const Type *lane = leaf.type->getScalarType();
        return lane->isIntegerTy() || lane->isFloatingPointTy() ||
               (lane->isPointerTy() && lane->getPointerAddressSpace() == 0);
    });
}

Type *originTypeOf(Type *leaf) {
    return leaf->getWithNewType(Type::getInt32Ty(leaf->getContext()));
}

Type *bitsTypeOf(Type *leaf) {
    return leaf->getWithNewType(
        Type::getIntNTy(leaf->getContext(), leaf->isPtrOrPtrVectorTy() ? 64 : leaf->getScalarSizeInBits()));
}

bool isZero(const Value *value) {
    const auto *constant = dyn_cast<Constant>(value);
    return constant && constant->isNullValue();
}

Value *ShadowBuilder::read(Type *type, std::size_t offset) {
    return CreateAlignedLoad(type, CreatePtrAdd(&state_, getInt64(offset)), Align(1));
}

void ShadowBuilder::write(Value *value, std::size_t offset) {
    CreateAlignedStore(value, CreatePtrAdd(&state_, getInt64(offset)), Align(1));
}

Value *ShadowBuilder::isOutside(Value *value, const ConstantRange &range) {
    Type *type = value->getType();
    return CreateICmpUGE(CreateSub(value, ConstantInt::get(type, range.getLower())),
                         ConstantInt::get(type, range.getUpper() - range.getLower()));
}

Value *ShadowBuilder::isMisaligned(Value *pointer, std::uint64_t alignment) {
    return CreateIsNotNull(CreateAnd(CreatePtrToInt(pointer, bitsTypeOf(pointer->getType())), alignment - 1));
}

Value *ShadowBuilder::hook(Hook which, ArrayRef<Value *> arguments) {
    Type *word = getInt64Ty();
    SmallVector<Value *, 6> words = {getInt64(std::uint64_t(which))};
    for (Value *argument : arguments)
        words.push_back(argument->getType()->isPointerTy() ? CreatePtrToInt(argument, word)
                                                           : CreateZExtOrTrunc(argument, word));
    words.resize(6, PoisonValue::get(word));
    CallInst *call = CreateCall(FunctionType::get(word, SmallVector<Type *>(words.size(), word), false),
                                read(getPtrTy(), offsetof(State, hook)), words);
    call->setDoesNotThrow();
    return call;
}

Leaf ShadowBuilder::clean(Type *leaf) {
    return {Constant::getNullValue(originTypeOf(leaf)), Constant::getNullValue(bitsTypeOf(leaf))};
}

Value *ShadowBuilder::select(Value *condition, Value *first, Value *second) {
    return first == second || isZero(condition) ? second : CreateSelect(condition, first, second);
}

Value *ShadowBuilder::worst(Value *first, Value *second) {
    // The fast instruction selector has no umax.
    return isZero(first)    ? second
           : isZero(second) ? first
                            : select(CreateICmpUGT(first, second), first, second);
}

Value *ShadowBuilder::worstLane(Value *origins) {
    return isZero(origins)                    ? getInt32(0)
           : origins->getType()->isVectorTy() ? CreateIntMaxReduce(origins)
                                              : origins;
}

Value *ShadowBuilder::spread(Value *origins, Type *leaf) {
    if (origins->getType() == originTypeOf(leaf))
        return origins;
    return leaf->isVectorTy() ? CreateVectorSplat(lanesOf(leaf), worstLane(origins)) : worstLane(origins);
}

Value *ShadowBuilder::regroup(Value *origins, Type *leaf) {
    const unsigned from = lanesOf(origins->getType());
    const unsigned to = lanesOf(leaf);
    if (from == 1 || to == 1 || (from % to != 0 && to % from != 0))
        return spread(origins, leaf);
    if (to >= from)
        return CreateShuffleVector(origins, createReplicatedMask(to / from, from));
    Value *result = Constant::getNullValue(originTypeOf(leaf));
    for (unsigned i = 0; i < from / to; ++i)
        result = worst(result, CreateShuffleVector(origins, createStrideMask(i, from / to, to)));
    return result;
}

Value *ShadowBuilder::when(Value *condition, Origin origin) {
    Type *type = originTypeOf(condition->getType());
    return select(condition, ConstantInt::get(type, origin), Constant::getNullValue(type));
}

Value *ShadowBuilder::hasCause(Value *origins, Cause cause) {
    return CreateICmpEQ(CreateAnd(origins, (1U << causeBits) - 1),
                        ConstantInt::get(origins->getType(), Origin(cause)));
}

Value *ShadowBuilder::isPoison(Value *origins) {
    return CreateICmpUGE(origins, ConstantInt::get(origins->getType(), lowestOrigin(Severity::Poison)));
}

Leaf ShadowBuilder::whole(Value *origins, Type *leaf) {
    return with(clean(leaf), origins, leaf);
}

Leaf ShadowBuilder::partly(Value *origins, Value *bits) {
    if (isZero(origins))
        return {origins, Constant::getNullValue(bits->getType())};
    Value *matters = CreateOr(CreateIsNotNull(bits), isPoison(origins));
    return {select(matters, origins, Constant::getNullValue(origins->getType())), bits};
}

Leaf ShadowBuilder::with(const Leaf &leaf, Value *origins, Type *type) {
    origins = spread(origins, type);
    if (isZero(origins) || type->isPtrOrPtrVectorTy())
        return {worst(leaf.origin, origins), leaf.bits};
    Value *all = Constant::getAllOnesValue(leaf.bits->getType());
    return {worst(leaf.origin, origins), select(CreateIsNotNull(origins), all, leaf.bits)};
}

} // namespace irscope::undefined
