// The shadows of arithmetic, casts and comparisons, with the poison that their flags allow.
#include "passes/undefined/function_instrumentation.h"

using namespace llvm;

namespace irscope::undefined {

Leaf FunctionInstrumentation::poisonIf(const Leaf &leaf, Value *condition, Cause cause) {
    Value *origin = code_.spread(code_.when(condition, here(cause)), leaf.origin->getType());
    return {isZero(leaf.origin) ? origin : code_.select(code_.CreateIsNull(leaf.origin), origin, leaf.origin),
            leaf.bits};
}

Leaf FunctionInstrumentation::leafOfBitwise(BinaryOperator &operation) {
    Value *a = operation.getOperand(0);
    Value *b = operation.getOperand(1);
    const Leaf first = leafOf(a);
    const Leaf second = leafOf(b);
    if (operation.isShift())
        return code_.with(code_.partly(first.origin, code_.CreateBinOp(operation.getOpcode(), first.bits, b)),
                          second.origin, a->getType());
    Value *bits = code_.CreateOr(first.bits, second.bits);
    // A well-defined 0 decides a bit of `and`, and a 1 one of `or`.
    if (const bool isOr = operation.getOpcode() == Instruction::Or;
        !isZero(bits) && operation.getOpcode() != Instruction::Xor)
        for (const auto &[value, leaf] : {std::pair(a, first), {b, second}})
            bits = code_.CreateAnd(bits, code_.CreateOr(isOr ? code_.CreateNot(value) : value, leaf.bits));
    return code_.partly(code_.worst(first.origin, second.origin), bits);
}

Leaf FunctionInstrumentation::withFlags(Leaf leaf, BinaryOperator &operation) {
    Value *a = operation.getOperand(0);
    Value *b = operation.getOperand(1);
    const unsigned opcode = operation.getOpcode();
    if (operation.isShift())
        leaf = poisonIf(
            leaf, code_.CreateICmpUGE(b, ConstantInt::get(b->getType(), b->getType()->getScalarSizeInBits())),
            Cause::OversizedShift);
    const auto overflows = [&](bool isSigned) -> Value * {
        if (opcode == Instruction::Shl)
            return code_.CreateICmpNE(
                isSigned ? code_.CreateAShr(&operation, b) : code_.CreateLShr(&operation, b), a);
        const Intrinsic::ID checked =
            opcode == Instruction::Add
                ? (isSigned ? Intrinsic::sadd_with_overflow : Intrinsic::uadd_with_overflow)
            : opcode == Instruction::Sub
                ? (isSigned ? Intrinsic::ssub_with_overflow : Intrinsic::usub_with_overflow)
                : (isSigned ? Intrinsic::smul_with_overflow : Intrinsic::umul_with_overflow);
        return code_.CreateExtractValue(code_.CreateIntrinsic(checked, {a->getType()}, {a, b}), 1);
    };
    if (isa<OverflowingBinaryOperator>(operation) && operation.hasNoSignedWrap())
        leaf = poisonIf(leaf, overflows(true), Cause::SignedOverflow);
    if (isa<OverflowingBinaryOperator>(operation) && operation.hasNoUnsignedWrap())
        leaf = poisonIf(leaf, overflows(false), Cause::UnsignedOverflow);
    if (isa<PossiblyExactOperator>(operation) && operation.isExact())
        leaf = poisonIf(leaf,
                        code_.CreateICmpNE(operation.isShift() ? code_.CreateShl(&operation, b)
                                                               : code_.CreateMul(&operation, b),
                                           a),
                        Cause::Inexact);
    if (const auto *disjunction = dyn_cast<PossiblyDisjointInst>(&operation);
        disjunction && disjunction->isDisjoint())
        leaf = poisonIf(leaf, code_.CreateIsNotNull(code_.CreateAnd(a, b)), Cause::NotDisjoint);
    return leaf;
}

Value *FunctionInstrumentation::comparePointers(Value *first, Value *second, bool needsOrder) {
    const Leaf a = leafOf(first);
    const Leaf b = leafOf(second);
    Value *origin = code_.worst(a.origin, b.origin);
    if (isZero(a.bits) || isZero(b.bits) || first->getType()->isVectorTy())
        return origin;
    Value *matters = needsOrder ? code_.getTrue() : code_.CreateICmpEQ(first, second);
    return code_.worst(origin, code_.originFromHook(Hook::Compare, {a.bits, b.bits, matters, site()}));
}

void FunctionInstrumentation::visitBinaryOperator(BinaryOperator &operation) {
    Value *a = operation.getOperand(0);
    Value *b = operation.getOperand(1);
    Type *type = operation.getType();
    if (type->isFPOrFPVectorTy())
        return setFloatResult({a, b});
    if (operation.isIntDivRem()) {
        Value *traps = code_.CreateIsNull(b);
        if (operation.getOpcode() == Instruction::SDiv || operation.getOpcode() == Instruction::SRem) {
            Constant *lowest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
            traps = code_.CreateOr(traps,
                                   code_.CreateAnd(code_.CreateICmpEQ(a, lowest),
                                                   code_.CreateICmpEQ(b, Constant::getAllOnesValue(type))));
        }
        use(b, Severity::Unspecified);
        code_.hook(Hook::Stop, {code_.worstLane(code_.when(traps, here(Cause::Division)))});
    }
    moveAfter();
    // The distance between two pointers into one object does not depend on where that is.
    auto *to = dyn_cast<PtrToIntOperator>(a);
    auto *from = dyn_cast<PtrToIntOperator>(b);
    const Leaf leaf =
        operation.isShift() || operation.isBitwiseLogicOp() ? leafOfBitwise(operation)
        : operation.getOpcode() == Instruction::Sub && to && from
            ? code_.whole(comparePointers(to->getPointerOperand(), from->getPointerOperand(), true), type)
            : code_.whole(code_.worst(leafOf(a).origin, leafOf(b).origin), type);
    set({withFlags(leaf, operation)});
}

Value *FunctionInstrumentation::originsOfNumbers(ArrayRef<Value *> operands, Type *type) {
    Value *origins = ShadowBuilder::clean(type).origin;
    for (Value *operand : operands)
        for (Leaf leaf : shadowOf(operand)) {
            if (operand->getType()->isFPOrFPVectorTy() && !isZero(leaf.origin)) {
                Type *lanes = leaf.origin->getType();
                Value *isPlainNan = code_.CreateAnd(code_.hasCause(leaf.origin, Cause::NanBits),
                                                    code_.CreateFCmpUNO(operand, operand));
                leaf.origin = code_.select(isPlainNan, Constant::getNullValue(lanes), leaf.origin);
            }
            origins = code_.worst(origins, code_.spread(leaf.origin, type));
        }
    return origins;
}

Leaf FunctionInstrumentation::withFastMath(Leaf leaf, ArrayRef<Value *> operands) {
    if (!isa<FPMathOperator>(current_))
        return leaf;
    const FastMathFlags flags = current_->getFastMathFlags();
    const FPClassTest excluded = (flags.noNaNs() ? fcNan : fcNone) | (flags.noInfs() ? fcInf : fcNone);
    SmallVector<Value *> numbers(operands);
    numbers.push_back(current_);
    for (Value *number : numbers)
        if (excluded != fcNone && number->getType()->isFPOrFPVectorTy())
            leaf = code_.with(leaf,
                              code_.when(code_.createIsFPClass(number, excluded), here(Cause::NanOrInfinity)),
                              current_->getType());
    const bool mayChange = flags.allowReassoc() || flags.allowReciprocal() || flags.allowContract() ||
                           flags.approxFunc() || flags.noSignedZeros();
    return mayChange && !isa<FCmpInst>(current_)
               ? code_.with(leaf, code_.getInt32(here(Cause::FastMath)), current_->getType())
               : leaf;
}

void FunctionInstrumentation::setFloatResult(ArrayRef<Value *> operands, Value *more) {
    Type *type = current_->getType();
    moveAfter();
    Value *origins = originsOfNumbers(operands, type);
    const Leaf leaf = withFastMath(
        code_.whole(more ? code_.worst(origins, code_.spread(more, type)) : origins, type), operands);
    // Only the exponent of a NaN is fixed.
    Value *isNan = code_.CreateAnd(code_.CreateFCmpUNO(current_, current_), code_.CreateIsNull(leaf.origin));
    const APInt exponent = APFloat::getInf(type->getScalarType()->getFltSemantics()).bitcastToAPInt();
    set({Leaf{
        code_.select(isNan, ConstantInt::get(leaf.origin->getType(), here(Cause::NanBits)), leaf.origin),
        code_.select(isNan, ConstantInt::get(leaf.bits->getType(), ~exponent), leaf.bits)}});
}

void FunctionInstrumentation::visitUnaryOperator(UnaryOperator &negation) {
    moveAfter();
    set({withFastMath(leafOf(negation.getOperand(0)), {})});
}

void FunctionInstrumentation::visitCastInst(CastInst &cast) {
    Value *operand = cast.getOperand(0);
    Type *type = cast.getType();
    Type *from = operand->getType();
    Leaf leaf = leafOf(operand);
    moveAfter();
    switch (cast.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
        leaf = code_.partly(leaf.origin, code_.CreateCast(cast.getOpcode(), leaf.bits, type));
        if (isa<TruncInst>(cast) && cast.hasNoSignedWrap())
            leaf = poisonIf(leaf, code_.CreateICmpNE(code_.CreateSExt(&cast, from), operand),
                            Cause::SignedOverflow);
        if (isa<TruncInst>(cast) && cast.hasNoUnsignedWrap())
            leaf = poisonIf(leaf, code_.CreateICmpNE(code_.CreateZExt(&cast, from), operand),
                            Cause::UnsignedOverflow);
        break;
    case Instruction::BitCast: {
        Value *origins = code_.regroup(leaf.origin, type);
        Value *bits = code_.CreateBitCast(leaf.bits, bitsTypeOf(type));
        leaf = type->isPtrOrPtrVectorTy() ? Leaf{origins, bits} : code_.partly(origins, bits);
        break;
    }
    case Instruction::PtrToInt:
    case Instruction::PtrToAddr:
        leaf = code_.whole(
            type->isVectorTy()
                ? code_.getInt32(here(Cause::Address))
                : code_.worst(leaf.origin, code_.originFromHook(Hook::Address, {operand, leaf.bits, site()})),
            type);
        break;
    case Instruction::FPExt:
    case Instruction::FPTrunc:
        return setFloatResult({operand});
    case Instruction::FPToSI:
    case Instruction::FPToUI: {
        // The whole part is compared with powers of two, which are exact or else infinite.
        const bool isSigned = isa<FPToSIInst>(cast);
        const APFloat end = scalbn(APFloat(from->getScalarType()->getFltSemantics(), 1),
                                   int(type->getScalarSizeInBits()) - isSigned, APFloat::rmNearestTiesToEven);
        Value *wholePart = code_.CreateUnaryIntrinsic(Intrinsic::trunc, operand);
        Value *isOutside =
            code_.CreateOr(code_.CreateFCmpULT(wholePart, isSigned ? ConstantFP::get(from, -end)
                                                                   : ConstantFP::getZero(from)),
                           code_.CreateFCmpUGE(wholePart, ConstantFP::get(from, end)));
        leaf = poisonIf(code_.whole(originsOfNumbers({operand}, type), type), isOutside, Cause::Conversion);
        break;
    }
    default:
        leaf = code_.whole(leaf.origin, type);
    }
    if (isa<PossiblyNonNegInst>(cast) && cast.hasNonNeg())
        leaf = poisonIf(leaf, code_.CreateIsNeg(operand), Cause::Negative);
    set({leaf});
}

void FunctionInstrumentation::visitCmpInst(CmpInst &comparison) {
    Value *a = comparison.getOperand(0);
    Value *b = comparison.getOperand(1);
    Type *type = comparison.getType();
    moveAfter();
    if (a->getType()->isPtrOrPtrVectorTy())
        return setWhole(comparePointers(a, b, !comparison.isEquality()));
    Value *origins = originsOfNumbers({a, b}, type);
    if (isZero(b) && !isZero(origins))
        origins = code_.select(code_.hasCause(origins, Cause::ComparisonSize),
                               Constant::getNullValue(origins->getType()), origins);
    Leaf leaf = withFastMath(code_.whole(origins, type), {a, b});
    if (const auto *integers = dyn_cast<ICmpInst>(&comparison); integers && integers->hasSameSign())
        leaf = poisonIf(leaf, code_.CreateIsNeg(code_.CreateXor(a, b)), Cause::DifferentSigns);
    set({leaf});
}

void FunctionInstrumentation::visitArithmeticCall(CallBase &call) {
    const Function &callee = *call.getCalledFunction();
    const SmallVector<Value *> arguments(call.args());
    Type *type = call.getType();
    Value *a = arguments.empty() ? nullptr : arguments.front();
    const Intrinsic::ID id = callee.getIntrinsicID();
    if (id == Intrinsic::fabs || id == Intrinsic::copysign) {
        moveAfter();
        return set({withFastMath(
            code_.with(leafOf(a), id == Intrinsic::fabs ? code_.getInt32(0) : leafOf(arguments[1]).origin,
                       type),
            arguments)});
    }
    if (type->isFPOrFPVectorTy()) {
        Value *more = isInexact(callee) ? code_.getInt32(here(Cause::InexactMaths)) : nullptr;
        const auto bitsOf = [&](Value *number) { return code_.CreateBitCast(number, bitsTypeOf(type)); };
        if (id == Intrinsic::fmuladd) {
            Value *apart = code_.CreateFAdd(code_.CreateFMul(a, arguments[1]), arguments[2]);
            Value *fused = code_.CreateIntrinsic(Intrinsic::fma, {type}, arguments);
            Value *areNan =
                code_.CreateAnd(code_.CreateFCmpUNO(apart, apart), code_.CreateFCmpUNO(fused, fused));
            more = code_.when(
                code_.CreateAnd(code_.CreateICmpNE(bitsOf(apart), bitsOf(fused)), code_.CreateNot(areNan)),
                here(Cause::Contraction));
        } else if (id == Intrinsic::minnum || id == Intrinsic::maxnum ||
                   callee.getName().starts_with("fmin") || callee.getName().starts_with("fmax")) {
            more = code_.when(code_.CreateAnd(code_.CreateFCmpOEQ(a, arguments[1]),
                                              code_.CreateICmpNE(bitsOf(a), bitsOf(arguments[1]))),
                              here(Cause::SignOfZero));
        }
        return setFloatResult(arguments, more);
    }
    moveAfter();
    Shadow shadow;
    for (const LeafType &leaf : leavesOf(type, layout_)) {
        Value *origins = originsOfNumbers(arguments, leaf.type);
        // Nothing says which lanes a target's intrinsic reads.
        if (callee.isTargetIntrinsic())
            origins = code_.when(code_.CreateIsNotNull(origins), here(Cause::Unchecked));
        shadow.push_back(code_.with(code_.whole(origins, leaf.type),
                                    code_.getInt32(isInexact(callee) ? here(Cause::InexactMaths) : 0),
                                    leaf.type));
    }
    const bool isAbs = (id == Intrinsic::abs && !isZero(arguments[1])) ||
                       is_contained({"abs", "labs", "llabs"}, callee.getName());
    if (isAbs)
        shadow.front() = poisonIf(shadow.front(), code_.CreateIsNeg(&call), Cause::Argument);
    if ((id == Intrinsic::ctlz || id == Intrinsic::cttz) && !isZero(arguments[1]))
        shadow.front() = poisonIf(shadow.front(), code_.CreateIsNull(a), Cause::Argument);
    if (id == Intrinsic::abs || id == Intrinsic::ctlz || id == Intrinsic::cttz)
        call.setArgOperand(1, code_.getFalse());
    set(shadow);
}

} // namespace irscope::undefined
