#include "passes/builtins/lowering.h"
#include "passes/scalar_types.h"

#include <llvm/IR/IntrinsicsSPIRV.h>

using namespace llvm;

namespace irscope {
namespace {

/// The arguments of a builtin, with scalars widened to the type of the vectors beside them.
struct Operands {
    IRBuilder<> &builder;
    SmallVector<Value *, 3> x;
    Type *result;
    bool isUnsigned;

    [[nodiscard]] Type *type() const { return x.front()->getType(); }
    [[nodiscard]] bool isScalar() const { return !type()->isVectorTy(); }
    [[nodiscard]] Value *call(Intrinsic::ID id) const { return builder.CreateIntrinsic(result, id, x); }
    [[nodiscard]] Value *real(double value) const { return ConstantFP::get(type(), value); }
    [[nodiscard]] Value *bits(Value *value) const { return bitsOf(builder, value); }
    /// Builds OpenCL's value for a condition: true is 1 in a scalar and -1 in a vector.
    [[nodiscard]] Value *truth(Value *condition) const {
        return builder.CreateIntCast(condition, result, !isScalar());
    }
};

template <Intrinsic::ID Id, Intrinsic::ID UnsignedId = Id>
Value *intrinsic(const Operands &o) {
    return o.call(o.isUnsigned ? UnsignedId : Id);
}

template <Instruction::BinaryOps Operation>
Value *binary(const Operands &o) {
    return o.builder.CreateBinOp(Operation, o.x[0], o.x[1]);
}

template <Intrinsic::ID Test>
Value *test(const Operands &o) {
    return o.truth(o.builder.CreateIntrinsic(o.result->getWithNewBitWidth(1), Test, o.x));
}

template <Intrinsic::ID Reduction>
Value *signBits(const Operands &o) {
    Value *negative = o.builder.CreateIsNeg(o.x[0]);
    return o.builder.CreateZExt(
        o.isScalar() ? negative : o.builder.CreateIntrinsic(o.builder.getInt1Ty(), Reduction, {negative}),
        o.result);
}

Value *selectBits(const Operands &o) {
    Value *first = o.bits(o.x[0]);
    Value *differing = o.builder.CreateXor(first, o.bits(o.x[1]));
    return o.builder.CreateBitCast(o.builder.CreateXor(first, o.builder.CreateAnd(differing, o.bits(o.x[2]))),
                                   o.result);
}

/// Vulkan's instruction is as precise as OpenCL asks, but undefined for zero and negative numbers.
Value *inverseRoot(const Operands &o) {
    IRBuilder<> &b = o.builder;
    Value *root = o.call(Intrinsic::spv_rsqrt);
    if (b.getFastMathFlags().approxFunc())
        return root;
    root = b.CreateSelect(b.CreateFCmpOLT(o.x[0], o.real(0)), ConstantFP::getQNaN(o.type()), root);
    Value *infinity = b.CreateCopySign(ConstantFP::getInfinity(o.type()), o.x[0]);
    return b.CreateSelect(b.CreateFCmpOEQ(o.x[0], o.real(0)), infinity, root);
}

Value *nextAfter(const Operands &o) {
    IRBuilder<> &b = o.builder;
    Value *from = o.bits(o.x[0]);
    Value *to = o.bits(o.x[1]);
    const auto number = [&](int value) { return ConstantInt::getSigned(from->getType(), value); };
    Value *changesSign = b.CreateIsNeg(b.CreateXor(from, to));
    Value *shrinks = b.CreateOr(changesSign, b.CreateICmpUGT(from, to));
    Value *next = b.CreateAdd(from, b.CreateSelect(shrinks, number(-1), number(1)));
    Value *least = b.CreateOr(b.CreateAnd(to, APInt::getSignMask(widthOf(to))), 1);
    next = b.CreateSelect(b.CreateIsNull(b.CreateShl(from, 1)), least, next);
    Value *areZero = b.CreateIsNull(b.CreateShl(b.CreateOr(from, to), 1));
    next = b.CreateSelect(b.CreateOr(areZero, b.CreateICmpEQ(from, to)), to, next);
    next = b.CreateBitCast(next, o.result);
    return b.CreateSelect(b.CreateFCmpUNO(o.x[0], o.x[1]), ConstantFP::getQNaN(o.result), next);
}

/// The types that an entry takes. libclc has the others. `Fast` is for names that begin `native_` or `half_`.
enum Domain { Real, BelowDouble, Half, Fast, Integer };
enum Result { Same, Element, TruthPerLane, OneTruth };

struct Entry {
    const char *name;
    Domain domain;
    unsigned arity;
    Value *(*build)(const Operands &);
    Result result = Same;
};

// LLVM's maths intrinsics let the optimiser fold calls. legalize-vulkan links libclc for those that remain.
constexpr Entry entries[] = {
    {"acos", Real, 1, intrinsic<Intrinsic::acos>},
    {"asin", Real, 1, intrinsic<Intrinsic::asin>},
    {"atan", Real, 1, intrinsic<Intrinsic::atan>},
    {"atan2", Real, 2, intrinsic<Intrinsic::atan2>},
    {"bitselect", Real, 3, selectBits},
    {"ceil", Real, 1, intrinsic<Intrinsic::ceil>},
    {"clamp", Real, 3, intrinsic<Intrinsic::spv_nclamp>},
    {"copysign", Real, 2, intrinsic<Intrinsic::copysign>},
    {"cos", Real, 1, intrinsic<Intrinsic::cos>},
    {"cosh", Real, 1, intrinsic<Intrinsic::cosh>},
    {"divide", Fast, 2, binary<Instruction::FDiv>},
    {"dot", Real, 2,
     [](const Operands &o) {
         return o.isScalar() ? binary<Instruction::FMul>(o) : o.call(Intrinsic::spv_fdot);
     },
     Element},
    {"exp", Real, 1, intrinsic<Intrinsic::exp>},
    {"exp10", Real, 1, intrinsic<Intrinsic::exp10>},
    {"exp2", Real, 1, intrinsic<Intrinsic::exp2>},
    {"fabs", Real, 1, intrinsic<Intrinsic::fabs>},
    {"floor", Real, 1, intrinsic<Intrinsic::floor>},
    {"fma", Real, 3, intrinsic<Intrinsic::fma>},
    {"fmax", Real, 2, intrinsic<Intrinsic::maxnum>},
    {"fmin", Real, 2, intrinsic<Intrinsic::minnum>},
    {"fmod", Real, 2, binary<Instruction::FRem>},
    {"isinf", Real, 1, test<Intrinsic::spv_isinf>, TruthPerLane},
    {"isnan", Real, 1, test<Intrinsic::spv_isnan>, TruthPerLane},
    {"isnormal", Half, 1,
     [](const Operands &o) { return o.truth(o.builder.createIsFPClass(o.x[0], fcNormal)); }, TruthPerLane},
    {"log", Real, 1, intrinsic<Intrinsic::log>},
    {"log10", Real, 1, intrinsic<Intrinsic::log10>},
    {"log2", Real, 1, intrinsic<Intrinsic::log2>},
    {"mad", Real, 3, intrinsic<Intrinsic::fmuladd>},
    {"max", Real, 2, intrinsic<Intrinsic::maxnum>},
    {"min", Real, 2, intrinsic<Intrinsic::minnum>},
    {"nextafter", Half, 2, nextAfter},
    {"pow", Real, 2, intrinsic<Intrinsic::pow>},
    {"powr", Fast, 2, intrinsic<Intrinsic::pow>},
    {"recip", Fast, 1, [](const Operands &o) { return o.builder.CreateFDiv(o.real(1), o.x[0]); }},
    {"rint", Real, 1, intrinsic<Intrinsic::rint>},
    {"round", Real, 1, intrinsic<Intrinsic::round>},
    {"rsqrt", BelowDouble, 1, inverseRoot},
    {"signbit", Real, 1, [](const Operands &o) { return o.truth(o.builder.CreateIsNeg(o.bits(o.x[0]))); },
     TruthPerLane},
    {"sin", Real, 1, intrinsic<Intrinsic::sin>},
    {"sinh", Real, 1, intrinsic<Intrinsic::sinh>},
    {"sqrt", Real, 1, intrinsic<Intrinsic::sqrt>},
    {"tan", Real, 1, intrinsic<Intrinsic::tan>},
    {"tanh", Real, 1, intrinsic<Intrinsic::tanh>},
    {"trunc", Real, 1, intrinsic<Intrinsic::trunc>},

    {"abs", Integer, 1,
     [](const Operands &o) {
         return o.isUnsigned ? o.x[0]
                             : o.builder.CreateBinaryIntrinsic(Intrinsic::abs, o.x[0], o.builder.getFalse());
     }},
    {"all", Integer, 1, signBits<Intrinsic::spv_all>, OneTruth},
    {"any", Integer, 1, signBits<Intrinsic::spv_any>, OneTruth},
    {"clamp", Integer, 3, intrinsic<Intrinsic::spv_sclamp, Intrinsic::spv_uclamp>},
    {"clz", Integer, 1,
     [](const Operands &o) {
         return o.builder.CreateBinaryIntrinsic(Intrinsic::ctlz, o.x[0], o.builder.getFalse());
     }},
    {"mad24", Integer, 3,
     [](const Operands &o) { return o.builder.CreateAdd(binary<Instruction::Mul>(o), o.x[2]); }},
    {"max", Integer, 2, intrinsic<Intrinsic::smax, Intrinsic::umax>},
    {"min", Integer, 2, intrinsic<Intrinsic::smin, Intrinsic::umin>},
    {"mul24", Integer, 2, binary<Instruction::Mul>},
    {"popcount", Integer, 1, intrinsic<Intrinsic::ctpop>},
};

bool fits(const Entry &entry, ArrayRef<Type *> parameters, Type *widest, Type *result, bool isFast) {
    const unsigned bits = widest->getScalarSizeInBits();
    if ((entry.domain == Integer) != widest->isIntOrIntVectorTy() || (entry.domain == Fast && !isFast) ||
        (entry.domain == Half && bits != 16) || (entry.domain == BelowDouble && bits == 64 && !isFast) ||
        parameters.size() != entry.arity ||
        !all_of(parameters, [&](Type *type) { return type == widest || type == widest->getScalarType(); }))
        return false;
    if (entry.result == Same || entry.result == Element)
        return result == (entry.result == Same ? widest : widest->getScalarType());
    return result->isIntOrIntVectorTy() &&
           lanesOf(result) == (entry.result == OneTruth ? 1 : lanesOf(widest));
}

Lowering lowerSelect(ArrayRef<Type *> types, Type *result) {
    if (types.size() != 3 || types[0] != result || types[1] != result || !types[2]->isIntOrIntVectorTy() ||
        lanesOf(types[2]) != lanesOf(result))
        return {};
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        return builder.CreateSelect(
            result->isVectorTy() ? builder.CreateIsNeg(x[2]) : builder.CreateIsNotNull(x[2]), x[1], x[0]);
    };
}

/// Lowers `shuffle(x, mask)` and `shuffle2(x, y, mask)`.
Lowering lowerShuffle(ArrayRef<Type *> types, Type *result, size_t sources) {
    const unsigned lanes = lanesOf(types.front());
    if (types.size() != sources + 1 || types[0] != types[sources - 1] || lanes < 2 || !isPowerOf2_32(lanes) ||
        !types.back()->isIntOrIntVectorTy() || !result->isVectorTy() ||
        result != types.back()->getWithNewType(types[0]->getScalarType()))
        return {};
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        Value *shuffled = PoisonValue::get(result);
        for (unsigned lane = 0; lane < lanesOf(result); ++lane) {
            Value *choice =
                builder.CreateZExtOrTrunc(builder.CreateExtractElement(x.back(), lane), builder.getInt32Ty());
            Value *index = builder.CreateAnd(choice, lanes - 1);
            Value *value = builder.CreateExtractElement(x[0], index);
            if (sources == 2) {
                Value *other = builder.CreateExtractElement(x[1], index);
                value = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(choice, lanes)), value,
                                             other);
            }
            shuffled = builder.CreateInsertElement(shuffled, value, lane);
        }
        return shuffled;
    };
}

} // namespace

Lowering lowerDirectly(const BuiltinSignature &builtin, Type *result) {
    SmallVector<Type *> types;
    for (const BuiltinType &type : builtin.parameters) {
        if (type.isPointer)
            return {};
        types.push_back(type.valueType(result->getContext()));
    }
    StringRef name = builtin.name;
    if (name == "select")
        return lowerSelect(types, result);
    if (name == "shuffle" || name == "shuffle2")
        return lowerShuffle(types, result, name == "shuffle" ? 1 : 2);
    if (name == "nan" && result->getScalarType()->isHalfTy())
        return [=](IRBuilder<> &, ArrayRef<Value *>) { return ConstantFP::getQNaN(result); };

    const bool isFast = name.consume_front("native_") || name.consume_front("half_");
    Type *widest = *max_element(types, [](Type *a, Type *b) { return lanesOf(a) < lanesOf(b); });
    const auto *entry = find_if(entries, [&](const Entry &each) {
        return each.name == name && fits(each, types, widest, result, isFast);
    });
    if (entry == std::end(entries))
        return {};
    return [=, isUnsigned = builtin.parameters.front().isUnsigned()](IRBuilder<> &builder,
                                                                     ArrayRef<Value *> arguments) {
        const IRBuilder<>::FastMathFlagGuard guard(builder);
        if (isFast)
            builder.getFastMathFlags().setApproxFunc();
        Operands operands{builder, {}, result, isUnsigned};
        for (Value *argument : arguments)
            operands.x.push_back(argument->getType() == widest
                                     ? argument
                                     : builder.CreateVectorSplat(lanesOf(widest), argument));
        return entry->build(operands);
    };
}

} // namespace irscope
