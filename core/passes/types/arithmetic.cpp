#include "passes/types/arithmetic.h"

#include "passes/scalar_types.h"

#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <cmath>
#include <numbers>

using namespace llvm;

namespace irscope {
namespace {

Value *like(Value *model, uint64_t number) {
    return ConstantInt::get(model->getType(), number, false, true);
}

Value *like(Value *model, const APInt &number) {
    return ConstantInt::get(model->getType(), number);
}

Value *reverseGroups(IRBuilder<> &b, Value *x, unsigned group) {
    Value *result = nullptr;
    for (unsigned at = 0; at < widthOf(x); at += group) {
        Value *part = b.CreateAnd(b.CreateLShr(x, at), like(x, (1U << group) - 1));
        part = b.CreateShl(part, widthOf(x) - group - at);
        result = result ? b.CreateOr(result, part) : part;
    }
    return result;
}

Value *countOnes(IRBuilder<> &b, Value *x) {
    Type *word = x->getType()->getWithNewBitWidth(32);
    Value *sum = nullptr;
    for (unsigned at = 0; at < widthOf(x); at += 32) {
        Value *part = b.CreateZExtOrTrunc(at ? b.CreateLShr(x, at) : x, word);
        part = b.CreateUnaryIntrinsic(Intrinsic::ctpop, part);
        sum = sum ? b.CreateAdd(sum, part) : part;
    }
    return b.CreateZExtOrTrunc(sum, x->getType());
}

Value *funnelShift(IRBuilder<> &b, ArrayRef<Value *> x, bool left) {
    Value *width = like(x[0], widthOf(x[0]));
    Value *amount = b.CreateURem(x[2], width);
    Value *rest = b.CreateSub(width, amount);
    Value *high = b.CreateShl(x[0], left ? amount : rest);
    Value *joined = b.CreateOr(high, b.CreateLShr(x[1], left ? rest : amount));
    return b.CreateSelect(b.CreateIsNull(amount), x[left ? 0 : 1], joined);
}

Value *overflows(IRBuilder<> &b, const BinaryOpIntrinsic &call, Value *result) {
    Value *x = call.getLHS();
    Value *y = call.getRHS();
    if (call.getBinaryOp() == Instruction::Mul) {
        // Dividing by 0, or the minimum by -1, is undefined, so those factors are checked separately.
        Value *isZero = b.CreateIsNull(x);
        Value *isMinusOne = call.isSigned() ? b.CreateICmpEQ(x, Constant::getAllOnesValue(x->getType()))
                                            : Constant::getNullValue(isZero->getType());
        Value *isApart = b.CreateOr(isZero, isMinusOne);
        Value *divisor = b.CreateSelect(isApart, like(x, 1), x);
        Value *back = call.isSigned() ? b.CreateSDiv(result, divisor) : b.CreateUDiv(result, divisor);
        Value *isLeast = b.CreateICmpEQ(y, like(y, APInt::getSignedMinValue(widthOf(y))));
        Value *apart = b.CreateAnd(isMinusOne, isLeast);
        return b.CreateSelect(isApart, apart, b.CreateICmpNE(back, y));
    }
    const bool adds = call.getBinaryOp() == Instruction::Add;
    if (!call.isSigned())
        return adds ? b.CreateICmpULT(result, x) : b.CreateICmpULT(x, y);
    Value *flipped = b.CreateXor(result, x);
    return b.CreateIsNeg(b.CreateAnd(flipped, adds ? b.CreateXor(result, y) : b.CreateXor(x, y)));
}

Value *checkedArithmetic(IRBuilder<> &b, const BinaryOpIntrinsic &call) {
    Value *x = call.getLHS();
    Value *result = b.CreateBinOp(call.getBinaryOp(), x, call.getRHS());
    Value *overflow = overflows(b, call, result);
    if (isa<WithOverflowInst>(call))
        return b.CreateInsertValue(b.CreateInsertValue(PoisonValue::get(call.getType()), result, 0), overflow,
                                   1);
    const unsigned width = widthOf(x);
    Value *limit =
        like(x, call.getBinaryOp() == Instruction::Add ? APInt::getAllOnes(width) : APInt(width, 0));
    if (call.isSigned())
        limit = b.CreateSelect(b.CreateIsNeg(x), like(x, APInt::getSignedMinValue(width)),
                               like(x, APInt::getSignedMaxValue(width)));
    return b.CreateSelect(overflow, limit, result);
}

Value *isNan(IRBuilder<> &b, Value *x) {
    Value *bits = bitsOf(b, x);
    return b.CreateICmpUGT(b.CreateAnd(bits, like(bits, APInt::getSignedMaxValue(widthOf(x)))),
                           bitsOf(b, ConstantFP::getInfinity(x->getType())));
}

Value *saturatingConversion(IRBuilder<> &b, Value *x, Type *to, bool isSigned) {
    const unsigned width = to->getScalarSizeInBits();
    const APInt least = isSigned ? APInt::getSignedMinValue(width) : APInt(width, 0);
    Value *beyond = ConstantFP::get(x->getType(), std::ldexp(1.0, int(width) - (isSigned ? 1 : 0)));
    Value *result = isSigned ? b.CreateFPToSI(x, to) : b.CreateFPToUI(x, to);
    result = b.CreateSelect(b.CreateFCmpOGE(x, beyond), ConstantInt::get(to, ~least), result);
    Value *below = ConstantFP::get(x->getType(), isSigned ? -std::ldexp(1.0, int(width) - 1) : 0.0);
    result = b.CreateSelect(b.CreateFCmpOLE(x, below), ConstantInt::get(to, least), result);
    return b.CreateSelect(isNan(b, x), Constant::getNullValue(to), result);
}

/// Expands `llvm.is.fpclass`. Among numbers of one sign, each class is one range of bit patterns.
Value *isInClass(IRBuilder<> &b, Value *x, FPClassTest test) {
    const fltSemantics &format = x->getType()->getScalarType()->getFltSemantics();
    const APInt sign = APInt::getSignMask(widthOf(x));
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt starts[] = {APInt(widthOf(x), 0),
                            APInt(widthOf(x), 1),
                            APFloat::getSmallestNormalized(format).bitcastToAPInt(),
                            infinity,
                            infinity + 1,
                            APFloat::getQNaN(format).bitcastToAPInt(),
                            sign};
    constexpr FPClassTest classes[] = {fcZero, fcSubnormal, fcNormal, fcInf, fcSNan, fcQNan};
    Value *bits = bitsOf(b, x);
    Value *result = Constant::getNullValue(bits->getType()->getWithNewBitWidth(1));
    for (const bool negative : {false, true})
        for (const auto [index, each] : enumerate(classes))
            if (test & each & (fcNan | (negative ? fcNegative : fcPositive))) {
                Value *above = b.CreateSub(bits, like(bits, negative ? starts[index] | sign : starts[index]));
                result =
                    b.CreateOr(b.CreateICmpULT(above, like(bits, starts[index + 1] - starts[index])), result);
            }
    return result;
}

/// Expands `llvm.ldexp` as three factors, each a normal number, which span all exponents that matter.
Value *scaleByPowerOfTwo(IRBuilder<> &b, Value *x, Value *exponent) {
    const fltSemantics &format = x->getType()->getScalarType()->getFltSemantics();
    const int bias = APFloat::semanticsMaxExponent(format);
    Type *integer = x->getType()->getWithNewType(b.getIntNTy(widthOf(x)));
    for (int factor = 0; factor < 3; ++factor) {
        Value *step = b.CreateBinaryIntrinsic(Intrinsic::smin, exponent, like(exponent, bias));
        step =
            b.CreateBinaryIntrinsic(Intrinsic::smax, step, ConstantInt::getSigned(step->getType(), 1 - bias));
        exponent = b.CreateSub(exponent, step);
        Value *field = b.CreateZExtOrTrunc(b.CreateAdd(step, like(step, bias)), integer);
        field = b.CreateShl(field, APFloat::semanticsPrecision(format) - 1);
        x = b.CreateFMul(x, b.CreateBitCast(field, x->getType()));
    }
    return x;
}

/// Expands `llvm.round`. Adding 0.5 and truncating would round the number just below 0.5 upwards.
Value *roundHalfAway(IRBuilder<> &b, Value *x) {
    Value *whole = b.CreateUnaryIntrinsic(Intrinsic::trunc, x);
    Value *fraction = b.CreateUnaryIntrinsic(Intrinsic::fabs, b.CreateFSub(x, whole));
    Value *next = b.CreateFAdd(whole, b.CreateCopySign(ConstantFP::get(x->getType(), 1), x));
    return b.CreateSelect(b.CreateFCmpOGE(fraction, ConstantFP::get(x->getType(), 0.5)), next, whole);
}

} // namespace

Value *expandIntrinsic(IRBuilder<> &b, IntrinsicInst &call) {
    const SmallVector<Value *> x(call.args());
    Type *type = call.getType();
    if (const auto *checked = dyn_cast<BinaryOpIntrinsic>(&call))
        return checkedArithmetic(b, *checked);
    if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
        return b.CreateSelect(b.CreateICmp(extreme->getPredicate(), x[0], x[1]), x[0], x[1]);
    if (const auto *order = dyn_cast<CmpIntrinsic>(&call)) {
        Value *above = b.CreateZExt(b.CreateICmp(order->getGTPredicate(), x[0], x[1]), type);
        return b.CreateSub(above, b.CreateZExt(b.CreateICmp(order->getLTPredicate(), x[0], x[1]), type));
    }
    switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::abs: {
        Value *negated = b.CreateNeg(x[0]);
        return b.CreateSelect(b.CreateIsNeg(x[0]), negated, x[0]);
    }
    case Intrinsic::bswap:
        return reverseGroups(b, x[0], 8);
    case Intrinsic::bitreverse:
        return reverseGroups(b, x[0], 1);
    case Intrinsic::ctpop:
        return widthOf(x[0]) == 32 ? nullptr : countOnes(b, x[0]);
    case Intrinsic::ctlz: {
        Value *smeared = x[0];
        for (unsigned by = 1; by < widthOf(smeared); by *= 2)
            smeared = b.CreateOr(smeared, b.CreateLShr(smeared, by));
        return countOnes(b, b.CreateNot(smeared));
    }
    case Intrinsic::cttz: {
        Value *below = b.CreateSub(x[0], like(x[0], 1));
        return countOnes(b, b.CreateAnd(below, b.CreateNot(x[0])));
    }
    case Intrinsic::fshl:
    case Intrinsic::fshr:
        return funnelShift(b, x, id == Intrinsic::fshl);
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat:
        return saturatingConversion(b, x[0], type, id == Intrinsic::fptosi_sat);
    case Intrinsic::is_fpclass:
        return isInClass(b, x[0], FPClassTest(cast<ConstantInt>(x[1])->getZExtValue()));
    case Intrinsic::copysign: {
        const APInt sign = APInt::getSignMask(widthOf(x[0]));
        Value *magnitude = b.CreateAnd(bitsOf(b, x[0]), ~sign);
        return b.CreateBitCast(b.CreateOr(magnitude, b.CreateAnd(bitsOf(b, x[1]), sign)), type);
    }
    case Intrinsic::round:
        return roundHalfAway(b, x[0]);
    case Intrinsic::roundeven:
    case Intrinsic::nearbyint:
        return b.CreateUnaryIntrinsic(Intrinsic::rint, x[0]);
    case Intrinsic::minimumnum:
        return b.CreateMinNum(x[0], x[1]);
    case Intrinsic::maximumnum:
        return b.CreateMaxNum(x[0], x[1]);
    case Intrinsic::exp10:
        return b.CreateUnaryIntrinsic(
            Intrinsic::exp2,
            b.CreateFMul(x[0], ConstantFP::get(type, std::numbers::ln10 / std::numbers::ln2)));
    case Intrinsic::ldexp:
        return scaleByPowerOfTwo(b, x[0], x[1]);
    case Intrinsic::powi: {
        Value *exponent = b.CreateSIToFP(x[1], type->getScalarType());
        if (const auto *vector = dyn_cast<VectorType>(type))
            exponent = b.CreateVectorSplat(vector->getElementCount(), exponent);
        return b.CreateBinaryIntrinsic(Intrinsic::pow, x[0], exponent);
    }
    default:
        return nullptr;
    }
}

Value *reduceLanes(IRBuilder<> &builder, IntrinsicInst &call, ArrayRef<Value *> lanes) {
    Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::spv_all || id == Intrinsic::spv_any)
        id = id == Intrinsic::spv_all ? Intrinsic::vector_reduce_and : Intrinsic::vector_reduce_or;
    StringRef operation = Intrinsic::getBaseName(id);
    if (!operation.consume_front("llvm.vector.reduce.") || lanes.front()->getType() != call.getType())
        return nullptr;
    const bool isMinOrMax = operation.contains("min") || operation.contains("max");
    Value *result = call.arg_size() == 2 ? call.getArgOperand(0) : lanes.consume_front();
    for (Value *lane : lanes)
        result = isMinOrMax
                     ? builder.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), result, lane)
                     : builder.CreateBinOp(Instruction::BinaryOps(getArithmeticReductionInstruction(id)),
                                           result, lane);
    return result;
}

Value *selectOrFold(IRBuilder<> &builder, Value *condition, Value *yes, Value *no) {
    const auto *known = dyn_cast<ConstantInt>(condition);
    return !known ? builder.CreateSelect(condition, yes, no) : known->isOne() ? yes : no;
}

Value *selectByLanes(IRBuilder<> &builder, Instruction &instruction) {
    auto *select = dyn_cast<SelectInst>(&instruction);
    const auto *type = dyn_cast<FixedVectorType>(instruction.getType());
    if (!select || !type || select->getCondition()->getType()->isVectorTy())
        return nullptr;
    return builder.CreateSelect(builder.CreateVectorSplat(type->getNumElements(), select->getCondition()),
                                select->getTrueValue(), select->getFalseValue());
}

void replaceInstruction(Instruction &old, Value *value) {
    if (!old.getType()->isVoidTy()) {
        if (isa<Instruction>(value) && !value->hasName())
            value->takeName(&old);
        old.replaceAllUsesWith(value);
    }
    old.eraseFromParent();
}

} // namespace irscope
