#include "passes/builtins/soft_float.h"

#include "passes/scalar_types.h"

using namespace llvm;

namespace irscope {
namespace {

/// The number `significand` * 2 ^ `exponent`, with a sign. The exponent is an `i32`.
struct Unpacked {
    Value *isNegative;
    Value *significand;
    Value *exponent;
};

/// Each method builds its instructions in separate statements, so that their order does not depend on the
/// compiler's order of evaluation.
class SoftFloat {
public:
    explicit SoftFloat(IRBuilder<> &builder) : b(builder) {}

    static Value *like(Value *model, int64_t number) {
        return ConstantInt::getSigned(model->getType(), number);
    }
    static Value *like(Value *model, const APInt &number) {
        return ConstantInt::get(model->getType(), number);
    }

    static const fltSemantics &formatOf(const Value *real) {
        return real->getType()->getScalarType()->getFltSemantics();
    }

    Value *resize(Value *integer, unsigned bits) {
        return b.CreateZExtOrTrunc(integer, integer->getType()->getWithNewBitWidth(bits));
    }

    Value *magnitudeBits(Value *real) {
        return b.CreateAnd(bitsOf(b, real), APInt::getSignedMaxValue(widthOf(real)));
    }

    Value *compareWithInfinity(CmpInst::Predicate predicate, Value *real) {
        return b.CreateICmp(predicate, magnitudeBits(real),
                            bitsOf(b, ConstantFP::getInfinity(real->getType())));
    }

    /// `amount` is an `i32` below the width. legalize-vectors shifts beyond 64 bits only by constants.
    Value *shift(Instruction::BinaryOps direction, Value *x, Value *amount) {
        if (widthOf(x) <= 64)
            return b.CreateBinOp(direction, x, resize(amount, widthOf(x)));
        for (unsigned by = 1; by < widthOf(x); by *= 2) {
            Value *shifted = b.CreateBinOp(direction, x, like(x, by));
            x = b.CreateSelect(b.CreateIsNull(b.CreateAnd(amount, by)), x, shifted);
        }
        return x;
    }

    /// Shifts right by any amount, and sets the lowest bit if a set bit is lost.
    Value *shiftRightSticky(Value *x, Value *amount) {
        amount = b.CreateBinaryIntrinsic(Intrinsic::umin, amount, like(amount, widthOf(x) - 1));
        Value *shifted = shift(Instruction::LShr, x, amount);
        Value *isInexact = b.CreateICmpNE(shift(Instruction::Shl, shifted, amount), x);
        return b.CreateOr(shifted, b.CreateZExt(isInexact, x->getType()));
    }

    Unpacked unpack(Value *real, unsigned width) {
        const unsigned fractionBits = APFloat::semanticsPrecision(formatOf(real)) - 1;
        Value *bits = magnitudeBits(real);
        Value *field = resize(b.CreateLShr(bits, fractionBits), 32);
        Value *steps = b.CreateBinaryIntrinsic(Intrinsic::usub_sat, field, like(field, 1));
        // What remains of the exponent field is the implicit bit.
        Value *significand = b.CreateSub(bits, b.CreateShl(resize(steps, widthOf(bits)), fractionBits));
        const int least = APFloat::semanticsMinExponent(formatOf(real)) - int(fractionBits);
        return {b.CreateIsNeg(bitsOf(b, real)), resize(significand, width),
                b.CreateAdd(steps, like(steps, least))};
    }

    /// Moves the highest set bit to the top.
    Unpacked normalise(const Unpacked &x) {
        Value *zeros =
            resize(b.CreateBinaryIntrinsic(Intrinsic::ctlz, b.CreateOr(x.significand, 1), b.getFalse()), 32);
        return {x.isNegative, shift(Instruction::Shl, x.significand, zeros), b.CreateSub(x.exponent, zeros)};
    }

    Unpacked choose(Value *condition, const Unpacked &x, const Unpacked &y) {
        return {b.CreateSelect(condition, x.isNegative, y.isNegative),
                b.CreateSelect(condition, x.significand, y.significand),
                b.CreateSelect(condition, x.exponent, y.exponent)};
    }

    /// Returns the bits of the rounded number, without its sign. The significand must be at least as wide as
    /// the format.
    Value *round(Unpacked x, const fltSemantics &format, RoundingMode mode) {
        const unsigned width = widthOf(x.significand);
        const unsigned precision = APFloat::semanticsPrecision(format);
        const unsigned dropped = width - precision;
        const int bias = APFloat::semanticsMaxExponent(format);
        x = normalise(x);
        // This is the exponent field less one, which the significand's top bit adds back.
        Value *field = b.CreateAdd(x.exponent, like(x.exponent, int(width) - 2 + bias));
        Value *normalField = b.CreateBinaryIntrinsic(Intrinsic::smax, field, like(field, 0));
        Value *significand = shiftRightSticky(x.significand, b.CreateSub(normalField, field));
        Value *rest = b.CreateAnd(significand, APInt::getLowBitsSet(width, dropped));
        Value *kept = b.CreateLShr(significand, dropped);

        Value *isOutward =
            mode == RoundingMode::TowardNegative ? x.isNegative
            : mode == RoundingMode::TowardPositive
                ? b.CreateNot(x.isNegative)
                : ConstantInt::getBool(x.isNegative->getType(), mode != RoundingMode::TowardZero);
        Value *goesUp = mode == RoundingMode::NearestTiesToEven
                            ? b.CreateICmpUGT(b.CreateAdd(rest, b.CreateAnd(kept, 1)),
                                              like(rest, APInt::getOneBitSet(width, dropped - 1)))
                            : b.CreateAnd(b.CreateIsNotNull(rest), isOutward);
        kept = resize(kept, APFloat::semanticsSizeInBits(format));
        Value *bits = b.CreateAdd(kept, b.CreateShl(resize(normalField, widthOf(kept)), precision - 1));
        bits = b.CreateAdd(bits, b.CreateZExt(goesUp, bits->getType()));

        const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
        Value *beyond = b.CreateSelect(isOutward, like(bits, infinity), like(bits, infinity - 1));
        bits = b.CreateSelect(b.CreateICmpSGE(field, like(field, int64_t{2} * bias)), beyond, bits);
        return b.CreateSelect(b.CreateIsNull(x.significand), like(bits, 0), bits);
    }

    Value *withSign(Value *bits, Value *isNegative) {
        return b.CreateOr(bits, b.CreateShl(b.CreateZExt(isNegative, bits->getType()), widthOf(bits) - 1));
    }

    /// Both significands must have zeros in their two lowest bits.
    Unpacked add(Unpacked x, Unpacked y) {
        for (Unpacked *term : {&x, &y}) {
            *term = normalise(*term);
            // This leaves room for the carry, and makes zero the smaller term.
            term->significand = b.CreateLShr(term->significand, 1);
            Value *exponent = b.CreateAdd(term->exponent, like(term->exponent, 1));
            term->exponent =
                b.CreateSelect(b.CreateIsNull(term->significand), like(exponent, -10000), exponent);
        }
        Value *byExponent = b.CreateICmpSGT(x.exponent, y.exponent);
        Value *bySignificand = b.CreateICmpUGT(x.significand, y.significand);
        Value *isLarger = b.CreateSelect(b.CreateICmpEQ(x.exponent, y.exponent), bySignificand, byExponent);
        const Unpacked large = choose(isLarger, x, y);
        const Unpacked small = choose(isLarger, y, x);
        Value *aligned = shiftRightSticky(small.significand, b.CreateSub(large.exponent, small.exponent));
        Value *negated = b.CreateNeg(aligned);
        Value *sum = b.CreateAdd(large.significand,
                                 b.CreateSelect(b.CreateXor(x.isNegative, y.isNegative), negated, aligned));
        return {b.CreateAnd(large.isNegative, b.CreateIsNotNull(sum)), sum, large.exponent};
    }

    /// Splits a number into two with half the precision each. Rounding the bits cannot overflow as early as
    /// Veltkamp's multiplication does.
    std::pair<Value *, Value *> halves(Value *real) {
        const unsigned low = (APFloat::semanticsPrecision(formatOf(real)) + 1) / 2;
        Value *bits = bitsOf(b, real);
        bits = b.CreateAdd(bits, like(bits, APInt::getOneBitSet(widthOf(bits), low - 1)));
        Value *high =
            b.CreateBitCast(b.CreateAnd(bits, APInt::getBitsSetFrom(widthOf(bits), low)), real->getType());
        return {high, b.CreateFSub(real, high)};
    }

private:
    IRBuilder<> &b;
};

} // namespace

Value *roundToBits(IRBuilder<> &b, Value *value, bool isUnsigned, const fltSemantics &format,
                   RoundingMode mode) {
    SoftFloat soft(b);
    const unsigned width = std::max({32U, widthOf(value), APFloat::semanticsSizeInBits(format)});
    if (value->getType()->isIntOrIntVectorTy()) {
        Value *isNegative = isUnsigned ? ConstantInt::getFalse(value->getType()->getWithNewBitWidth(1))
                                       : b.CreateIsNeg(value);
        Value *magnitude = isUnsigned ? value : b.CreateBinaryIntrinsic(Intrinsic::abs, value, b.getFalse());
        const Unpacked x{isNegative, soft.resize(magnitude, width),
                         Constant::getNullValue(value->getType()->getWithNewBitWidth(32))};
        return soft.withSign(soft.round(x, format, mode), isNegative);
    }
    const Unpacked x = soft.unpack(value, width);
    Value *bits = soft.round(x, format, mode);
    for (const auto &[predicate, special] : {std::pair{CmpInst::ICMP_EQ, APFloat::getInf(format)},
                                             std::pair{CmpInst::ICMP_UGT, APFloat::getQNaN(format)}})
        bits = b.CreateSelect(soft.compareWithInfinity(predicate, value),
                              SoftFloat::like(bits, special.bitcastToAPInt()), bits);
    return soft.withSign(bits, x.isNegative);
}

Value *floatFromHalfBits(IRBuilder<> &b, Value *bits) {
    SoftFloat soft(b);
    Type *real = bits->getType()->getWithNewType(b.getFloatTy());
    bits = soft.resize(bits, 32);
    const auto word = [&](int64_t number) { return SoftFloat::like(bits, number); };
    Value *magnitude = b.CreateAnd(bits, 0x7FFF);
    Value *rebias =
        b.CreateSelect(b.CreateICmpULT(magnitude, word(0x7C00)), word(0x38000000), word(0x70000000));
    Value *normal = b.CreateAdd(b.CreateShl(magnitude, 13), rebias);
    Value *subnormal =
        bitsOf(b, b.CreateFMul(b.CreateUIToFP(magnitude, real), ConstantFP::get(real, 0x1p-24)));
    Value *result = b.CreateSelect(b.CreateICmpULT(magnitude, word(0x400)), subnormal, normal);
    return b.CreateBitCast(b.CreateOr(result, b.CreateShl(b.CreateAnd(bits, 0x8000), 16)), real);
}

Value *exactFma(IRBuilder<> &b, Value *x, Value *y, Value *z) {
    SoftFloat soft(b);
    const unsigned width = 2 * widthOf(x);
    const Unpacked left = soft.unpack(x, width);
    const Unpacked right = soft.unpack(y, width);
    const Unpacked product{b.CreateXor(left.isNegative, right.isNegative),
                           b.CreateMul(left.significand, right.significand),
                           b.CreateAdd(left.exponent, right.exponent)};
    const Unpacked sum = soft.add(product, soft.unpack(z, width));
    Value *bits = soft.round(sum, SoftFloat::formatOf(x), RoundingMode::NearestTiesToEven);
    Value *result = b.CreateBitCast(soft.withSign(bits, sum.isNegative), x->getType());

    // With a factor that is zero or not finite the product is exact, so the plain operations are right.
    result = b.CreateSelect(soft.compareWithInfinity(CmpInst::ICMP_ULT, z), result, z);
    Value *isPlain = b.CreateIsNull(product.significand);
    for (Value *factor : {x, y})
        isPlain = b.CreateOr(isPlain, soft.compareWithInfinity(CmpInst::ICMP_UGE, factor));
    return b.CreateSelect(isPlain, b.CreateFAdd(b.CreateFMul(x, y), z), result);
}

Value *compensatedFma(IRBuilder<> &b, Value *x, Value *y, Value *z) {
    SoftFloat soft(b);
    const auto [xHigh, xLow] = soft.halves(x);
    const auto [yHigh, yLow] = soft.halves(y);
    Value *product = b.CreateFMul(x, y);
    Value *error = b.CreateFSub(b.CreateFMul(xHigh, yHigh), product);
    for (const auto &[left, right] : {std::pair{xHigh, yLow}, {xLow, yHigh}, {xLow, yLow}})
        error = b.CreateFAdd(error, b.CreateFMul(left, right));
    Value *sum = b.CreateFAdd(product, z);
    Value *added = b.CreateFSub(sum, product);
    Value *lost = b.CreateFSub(product, b.CreateFSub(sum, added));
    error = b.CreateFAdd(error, b.CreateFAdd(lost, b.CreateFSub(z, added)));

    // An error of zero would spoil the sign of a zero sum, and one that is not finite means nothing.
    Value *isFinite = soft.compareWithInfinity(CmpInst::ICMP_ULT, error);
    Value *isUseful = b.CreateAnd(isFinite, b.CreateIsNotNull(soft.magnitudeBits(error)));
    return b.CreateSelect(isUseful, b.CreateFAdd(sum, error), sum);
}

} // namespace irscope
