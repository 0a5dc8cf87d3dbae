// The shadows of the instructions that only choose or rearrange values.
#include "passes/undefined/function_instrumentation.h"

using namespace llvm;

namespace irscope::undefined {
namespace {

/// Returns the position of an aggregate's member among its leaves.
std::size_t firstLeafOf(Type *type, ArrayRef<unsigned> indices, const DataLayout &layout) {
    std::size_t first = 0;
    for (const unsigned index : indices) {
        for (unsigned i = 0; i < index; ++i)
            first += leavesOf(ExtractValueInst::getIndexedType(type, i), layout).size();
        type = ExtractValueInst::getIndexedType(type, index);
    }
    return first;
}

Value *isOutside(IRBuilder<> &code, Value *index, const Type *vector) {
    return code.CreateICmpUGE(code.CreateZExtOrTrunc(index, code.getInt64Ty()),
                              code.getInt64(cast<FixedVectorType>(vector)->getNumElements()));
}

} // namespace

void FunctionInstrumentation::visitSelectInst(SelectInst &select) {
    Value *condition = select.getCondition();
    moveAfter();
    Shadow shadow;
    for (const auto [first, second, leaf] :
         zip(shadowOf(select.getTrueValue()), shadowOf(select.getFalseValue()),
             leavesOf(select.getType(), layout_)))
        shadow.push_back(code_.with({code_.select(condition, first.origin, second.origin),
                                     code_.select(condition, first.bits, second.bits)},
                                    leafOf(condition).origin, leaf.type));
    if (select.getType()->isFPOrFPVectorTy())
        shadow.front() = withFastMath(shadow.front(), {});
    set(shadow);
}

void FunctionInstrumentation::visitFreezeInst(FreezeInst &freeze) {
    Shadow shadow;
    for (const auto [operand, leaf] :
         zip(shadowOf(freeze.getOperand(0)), leavesOf(freeze.getType(), layout_))) {
        Value *isUndefined = code_.CreateICmpUGE(
            operand.origin, ConstantInt::get(operand.origin->getType(), lowestOrigin(Severity::Undef)));
        const Leaf widened =
            code_.with(operand, code_.when(code_.isPoison(operand.origin), here(Cause::Freeze)), leaf.type);
        shadow.push_back(
            {code_.select(isUndefined, ConstantInt::get(operand.origin->getType(), here(Cause::Freeze)),
                          operand.origin),
             widened.bits});
    }
    set(shadow);
}

void FunctionInstrumentation::visitExtractValueInst(ExtractValueInst &extract) {
    Value *aggregate = extract.getAggregateOperand();
    set(Shadow(ArrayRef<Leaf>(shadowOf(aggregate))
                   .slice(firstLeafOf(aggregate->getType(), extract.getIndices(), layout_),
                          leavesOf(extract.getType(), layout_).size())));
}

void FunctionInstrumentation::visitInsertValueInst(InsertValueInst &insert) {
    Shadow shadow = shadowOf(insert.getAggregateOperand());
    llvm::copy(shadowOf(insert.getInsertedValueOperand()),
               shadow.begin() + firstLeafOf(insert.getType(), insert.getIndices(), layout_));
    set(shadow);
}

void FunctionInstrumentation::visitExtractElementInst(ExtractElementInst &extract) {
    const Leaf vector = leafOf(extract.getVectorOperand());
    Value *outside = isOutside(code_, extract.getIndexOperand(), extract.getVectorOperandType());
    Value *index = code_.select(outside, Constant::getNullValue(extract.getIndexOperand()->getType()),
                                extract.getIndexOperand());
    set({code_.with(
        {code_.CreateExtractElement(vector.origin, index), code_.CreateExtractElement(vector.bits, index)},
        code_.worst(worstOf(extract.getIndexOperand()), code_.when(outside, here(Cause::LaneIndex))),
        extract.getType())});
    extract.setOperand(1, index);
}

void FunctionInstrumentation::visitInsertElementInst(InsertElementInst &insert) {
    const Leaf vector = leafOf(insert.getOperand(0));
    const Leaf lane = leafOf(insert.getOperand(1));
    Value *outside = isOutside(code_, insert.getOperand(2), insert.getType());
    Value *index =
        code_.select(outside, Constant::getNullValue(insert.getOperand(2)->getType()), insert.getOperand(2));
    set({code_.with({code_.CreateInsertElement(vector.origin, lane.origin, index),
                     code_.CreateInsertElement(vector.bits, lane.bits, index)},
                    code_.worst(worstOf(insert.getOperand(2)), code_.when(outside, here(Cause::LaneIndex))),
                    insert.getType())});
    insert.setOperand(2, index);
}

void FunctionInstrumentation::visitShuffleVectorInst(ShuffleVectorInst &shuffle) {
    SmallVector<int> mask(shuffle.getShuffleMask());
    SmallVector<Constant *> poison;
    for (int &lane : mask) {
        poison.push_back(code_.getInt32(lane == PoisonMaskElem ? here(Cause::PoisonConstant) : 0));
        lane = std::max(lane, 0);
    }
    shuffle.setShuffleMask(mask);
    const Leaf first = leafOf(shuffle.getOperand(0));
    const Leaf second = leafOf(shuffle.getOperand(1));
    set({code_.with({code_.CreateShuffleVector(first.origin, second.origin, mask),
                     code_.CreateShuffleVector(first.bits, second.bits, mask)},
                    ConstantVector::get(poison), shuffle.getType())});
}

} // namespace irscope::undefined
