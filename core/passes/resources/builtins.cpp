#include "passes/resources/builtins.h"

#include "passes/resources/resource.h"
#include "passes/scalar_types.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsSPIRV.h>

#include <numbers>

using namespace llvm;

namespace irscope {
namespace {

/// The arguments of a maths builtin, with scalars widened to the type of the vectors beside them.
struct Operands {
    IRBuilder<> &builder;
    SmallVector<Value *, 3> x;
    Type *result;
    bool isUnsigned;

    [[nodiscard]] Type *type() const { return x.front()->getType(); }
    [[nodiscard]] bool isScalar() const { return !type()->isVectorTy(); }
    [[nodiscard]] Value *call(Intrinsic::ID id) const { return builder.CreateIntrinsic(result, id, x); }
    [[nodiscard]] Value *real(double value) const { return ConstantFP::get(type(), value); }
    /// Builds a test with OpenCL's value for true: 1 in a scalar and -1 in a vector.
    [[nodiscard]] Value *truth(Intrinsic::ID test) const {
        return builder.CreateIntCast(builder.CreateIntrinsic(result->getWithNewBitWidth(1), test, x), result,
                                     !isScalar());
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

template <Intrinsic::ID Reduction>
Value *signBits(const Operands &o) {
    Value *negative = o.builder.CreateIsNeg(o.x[0]);
    return o.builder.CreateZExt(
        o.isScalar() ? negative : o.builder.CreateIntrinsic(o.builder.getInt1Ty(), Reduction, {negative}),
        o.result);
}

Value *leadingZeros(const Operands &o) {
    const unsigned bits = o.type()->getScalarSizeInBits();
    if (bits > 32)
        return o.builder.CreateBinaryIntrinsic(Intrinsic::ctlz, o.x[0], o.builder.getFalse());
    // The highest bit of zero is -1, which gives the width.
    Type *word = o.type()->getWithNewBitWidth(32);
    Value *highest =
        o.builder.CreateIntrinsic(word, Intrinsic::spv_firstbituhigh, {o.builder.CreateZExt(o.x[0], word)});
    return o.builder.CreateTrunc(o.builder.CreateSub(ConstantInt::get(word, bits - 1), highest), o.result);
}

Value *length(const Operands &o, Value *vector) {
    return o.builder.CreateIntrinsic(
        o.result, o.isScalar() ? Intrinsic::ID(Intrinsic::fabs) : Intrinsic::spv_length, {vector});
}

Value *sign(const Operands &o) {
    Value *otherwise = o.builder.CreateSelect(o.builder.CreateFCmpOEQ(o.x[0], o.real(0)), o.x[0], o.real(0));
    otherwise = o.builder.CreateSelect(o.builder.CreateFCmpOLT(o.x[0], o.real(0)), o.real(-1), otherwise);
    return o.builder.CreateSelect(o.builder.CreateFCmpOGT(o.x[0], o.real(0)), o.real(1), otherwise);
}

Value *cross(const Operands &o) {
    Value *product = Constant::getNullValue(o.type());
    const auto term = [&](unsigned left, unsigned right) {
        Value *factor = o.builder.CreateExtractElement(o.x[0], left % 3);
        return o.builder.CreateFMul(factor, o.builder.CreateExtractElement(o.x[1], right % 3));
    };
    for (unsigned lane = 0; lane < 3; ++lane) {
        Value *first = term(lane + 1, lane + 2);
        product = o.builder.CreateInsertElement(product,
                                                o.builder.CreateFSub(first, term(lane + 2, lane + 1)), lane);
    }
    return product;
}

enum Domain { Real, Integer, Spatial };
enum Result { Same, Element, TruthPerLane, OneTruth };

struct Maths {
    const char *name;
    Domain domain;
    unsigned arity;
    Value *(*build)(const Operands &);
    Result result = Same;
};

constexpr Maths maths[] = {
    {"acos", Real, 1, intrinsic<Intrinsic::acos>},
    {"asin", Real, 1, intrinsic<Intrinsic::asin>},
    {"atan", Real, 1, intrinsic<Intrinsic::atan>},
    {"atan2", Real, 2, intrinsic<Intrinsic::atan2>},
    {"ceil", Real, 1, intrinsic<Intrinsic::ceil>},
    {"clamp", Real, 3, intrinsic<Intrinsic::spv_nclamp>},
    {"copysign", Real, 2, intrinsic<Intrinsic::copysign>},
    {"cos", Real, 1, intrinsic<Intrinsic::cos>},
    {"cosh", Real, 1, intrinsic<Intrinsic::cosh>},
    {"cross", Spatial, 2, cross},
    {"degrees", Real, 1,
     [](const Operands &o) { return o.builder.CreateFMul(o.x[0], o.real(180 / std::numbers::pi)); }},
    {"distance", Real, 2,
     [](const Operands &o) {
         return o.isScalar() ? length(o, binary<Instruction::FSub>(o)) : o.call(Intrinsic::spv_distance);
     },
     Element},
    {"divide", Real, 2, binary<Instruction::FDiv>},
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
    {"isinf", Real, 1, [](const Operands &o) { return o.truth(Intrinsic::spv_isinf); }, TruthPerLane},
    {"isnan", Real, 1, [](const Operands &o) { return o.truth(Intrinsic::spv_isnan); }, TruthPerLane},
    {"length", Real, 1, [](const Operands &o) { return length(o, o.x[0]); }, Element},
    {"log", Real, 1, intrinsic<Intrinsic::log>},
    {"log10", Real, 1, intrinsic<Intrinsic::log10>},
    {"log2", Real, 1, intrinsic<Intrinsic::log2>},
    {"mad", Real, 3, intrinsic<Intrinsic::fmuladd>},
    {"max", Real, 2, intrinsic<Intrinsic::maxnum>},
    {"min", Real, 2, intrinsic<Intrinsic::minnum>},
    {"mix", Real, 3, intrinsic<Intrinsic::spv_lerp>},
    {"normalize", Real, 1,
     [](const Operands &o) { return o.isScalar() ? sign(o) : o.call(Intrinsic::spv_normalize); }},
    {"pow", Real, 2, intrinsic<Intrinsic::pow>},
    {"powr", Real, 2, intrinsic<Intrinsic::pow>},
    {"radians", Real, 1,
     [](const Operands &o) { return o.builder.CreateFMul(o.x[0], o.real(std::numbers::pi / 180)); }},
    {"recip", Real, 1, [](const Operands &o) { return o.builder.CreateFDiv(o.real(1), o.x[0]); }},
    {"rint", Real, 1, intrinsic<Intrinsic::rint>},
    {"round", Real, 1, intrinsic<Intrinsic::round>},
    {"rsqrt", Real, 1, intrinsic<Intrinsic::spv_rsqrt>},
    {"sign", Real, 1, sign},
    {"sin", Real, 1, intrinsic<Intrinsic::sin>},
    {"sinh", Real, 1, intrinsic<Intrinsic::sinh>},
    {"smoothstep", Real, 3, intrinsic<Intrinsic::spv_smoothstep>},
    {"sqrt", Real, 1, intrinsic<Intrinsic::sqrt>},
    {"step", Real, 2, intrinsic<Intrinsic::spv_step>},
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
    {"clz", Integer, 1, leadingZeros},
    {"mad24", Integer, 3,
     [](const Operands &o) { return o.builder.CreateAdd(binary<Instruction::Mul>(o), o.x[2]); }},
    {"max", Integer, 2, intrinsic<Intrinsic::smax, Intrinsic::umax>},
    {"min", Integer, 2, intrinsic<Intrinsic::smin, Intrinsic::umin>},
    {"mul24", Integer, 2, binary<Instruction::Mul>},
    {"popcount", Integer, 1, intrinsic<Intrinsic::ctpop>},
    {"rotate", Integer, 2,
     [](const Operands &o) -> Value * {
         return o.builder.CreateIntrinsic(o.result, Intrinsic::fshl, {o.x[0], o.x[0], o.x[1]});
     }},
};

bool isNumeric(const Type *type) {
    return type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
}

bool fits(const Maths &entry, const FunctionType &signature, Type *widest) {
    const bool inDomain = entry.domain == Integer ? widest->isIntOrIntVectorTy() : widest->isFPOrFPVectorTy();
    if (!inDomain || (entry.domain == Spatial && lanesOf(widest) < 3) ||
        signature.getNumParams() != entry.arity || !all_of(signature.params(), [&](Type *type) {
            return type == widest || type == widest->getScalarType();
        }))
        return false;
    const Type *result = signature.getReturnType();
    if (entry.result == Same || entry.result == Element)
        return result == (entry.result == Same ? widest : widest->getScalarType());
    return result->isIntOrIntVectorTy() &&
           lanesOf(result) == (entry.result == OneTruth ? 1 : lanesOf(widest));
}

Lowering lowerMaths(BuiltinName builtin, const FunctionType &signature) {
    // These variants only allow less precision.
    for (const char *prefix : {"native_", "half_", "fast_"})
        builtin.name.consume_front(prefix);
    Type *widest = *max_element(signature.params(), [](Type *a, Type *b) { return lanesOf(a) < lanesOf(b); });
    const auto *entry = find_if(
        maths, [&](const Maths &each) { return each.name == builtin.name && fits(each, signature, widest); });
    if (entry == std::end(maths))
        return {};
    return [=, result = signature.getReturnType()](IRBuilder<> &builder, ArrayRef<Value *> arguments) {
        Operands operands{builder, {}, result, builtin.isUnsigned};
        for (Value *argument : arguments)
            operands.x.push_back(argument->getType() == widest
                                     ? argument
                                     : builder.CreateVectorSplat(lanesOf(widest), argument));
        return entry->build(operands);
    };
}

Lowering lowerAtomic(StringRef word, bool isUnsigned, const FunctionType &signature) {
    const auto operation = StringSwitch<AtomicRMWInst::BinOp>(word)
                               .Cases({"add", "inc"}, AtomicRMWInst::Add)
                               .Cases({"sub", "dec"}, AtomicRMWInst::Sub)
                               .Case("xchg", AtomicRMWInst::Xchg)
                               .Case("and", AtomicRMWInst::And)
                               .Case("or", AtomicRMWInst::Or)
                               .Case("xor", AtomicRMWInst::Xor)
                               .Case("min", isUnsigned ? AtomicRMWInst::UMin : AtomicRMWInst::Min)
                               .Case("max", isUnsigned ? AtomicRMWInst::UMax : AtomicRMWInst::Max)
                               .Default(AtomicRMWInst::BAD_BINOP);
    Type *type = signature.getReturnType();
    const bool byOne = word == "inc" || word == "dec";
    if (operation == AtomicRMWInst::BAD_BINOP || !(type->isIntegerTy(32) || type->isIntegerTy(64)) ||
        signature.getNumParams() != (byOne ? 1 : 2) || !signature.getParamType(0)->isPointerTy() ||
        (!byOne && signature.getParamType(1) != type))
        return {};
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        const bool isLocal = x[0]->getType()->getPointerAddressSpace() == space::workgroup;
        return builder.CreateAtomicRMW(
            operation, x[0], byOne ? ConstantInt::get(type, 1) : x[1], {}, AtomicOrdering::Monotonic,
            builder.getContext().getOrInsertSyncScopeID(isLocal ? "workgroup" : "device"));
    };
}

/// Handles only the default rounding, without saturation: the other forms have a suffix after the type.
Lowering lowerConversion(StringRef target, bool fromUnsigned, const FunctionType &signature) {
    Type *from = signature.getParamType(0);
    Type *to = signature.getReturnType();
    if (target.contains('_') || signature.getNumParams() != 1 || !isNumeric(from) || !isNumeric(to) ||
        lanesOf(from) != lanesOf(to))
        return {};
    return [=, toSigned = !target.starts_with('u')](IRBuilder<> &builder, ArrayRef<Value *> x) {
        return builder.CreateCast(CastInst::getCastOpcode(x[0], !fromUnsigned, to, toSigned), x[0], to);
    };
}

Lowering lowerSelect(const FunctionType &signature) {
    Type *type = signature.getReturnType();
    const ArrayRef<Type *> types = signature.params();
    if (types.size() != 3 || types[0] != type || types[1] != type || !types[2]->isIntOrIntVectorTy() ||
        lanesOf(types[2]) != lanesOf(type))
        return {};
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        return builder.CreateSelect(
            type->isVectorTy() ? builder.CreateIsNeg(x[2]) : builder.CreateIsNotNull(x[2]), x[1], x[0]);
    };
}

/// Lowers `vloadN(offset, pointer)` and `vstoreN(value, offset, pointer)` per lane: the buffer holds scalars.
Lowering lowerVectorAccess(bool stores, const FunctionType &signature) {
    auto *vector = dyn_cast<FixedVectorType>(stores ? signature.getParamType(0) : signature.getReturnType());
    const ArrayRef<Type *> address = signature.params().drop_front(stores ? 1 : 0);
    if (!vector || address.size() != 2 || !address[0]->isIntegerTy() || !address[1]->isPointerTy() ||
        stores != signature.getReturnType()->isVoidTy())
        return {};
    return [=](IRBuilder<> &builder, ArrayRef<Value *> x) {
        Value *offset = x[x.size() - 2];
        Value *first =
            builder.CreateMul(offset, ConstantInt::get(offset->getType(), vector->getNumElements()));
        Value *result = PoisonValue::get(vector);
        for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
            Value *index = lane ? builder.CreateAdd(first, ConstantInt::get(offset->getType(), lane)) : first;
            Value *pointer = builder.CreateGEP(vector->getElementType(), x.back(), index);
            result = stores ? builder.CreateStore(builder.CreateExtractElement(x[0], lane), pointer)
                            : builder.CreateInsertElement(
                                  result, builder.CreateLoad(vector->getElementType(), pointer), lane);
        }
        return result;
    };
}

} // namespace

Lowering loweringOf(const Function &builtin) {
    const BuiltinName demangled = demangleBuiltin(builtin.getName());
    const FunctionType &signature = *builtin.getFunctionType();
    StringRef name = demangled.name;
    if (name == builtin.getName() || signature.getNumParams() == 0 || signature.isVarArg())
        return {};

    if ((name == "barrier" || name == "work_group_barrier") && signature.getReturnType()->isVoidTy())
        return [](IRBuilder<> &builder, ArrayRef<Value *>) {
            return builder.CreateIntrinsic(builder.getVoidTy(),
                                           Intrinsic::spv_group_memory_barrier_with_group_sync, {});
        };
    if (name.consume_front("atomic_") || name.consume_front("atom_"))
        return lowerAtomic(name, demangled.isUnsigned, signature);
    if (name.consume_front("convert_"))
        return lowerConversion(name, demangled.isUnsigned, signature);
    if (name == "select")
        return lowerSelect(signature);
    if (const StringRef stem = name.rtrim("0123456789"); stem == "vload" || stem == "vstore")
        return lowerVectorAccess(stem == "vstore", signature);
    return lowerMaths(demangled, signature);
}

Lowering mathsLoweringOf(const Function &builtin) {
    BuiltinName demangled = demangleBuiltin(builtin.getName());
    const FunctionType &signature = *builtin.getFunctionType();
    if (signature.getNumParams() == 0 || signature.isVarArg())
        return {};
    if (demangled.name == builtin.getName()) {
        // Accept only C's maths functions: another unmangled name, or one on integers, may mean anything.
        constexpr StringLiteral names[] = {"acos",  "asin", "atan", "atan2", "ceil",  "copysign", "cos",
                                           "cosh",  "exp",  "exp2", "fabs",  "floor", "fma",      "fmax",
                                           "fmin",  "fmod", "log",  "log10", "log2",  "pow",      "rint",
                                           "round", "sin",  "sinh", "sqrt",  "tan",   "tanh",     "trunc"};
        if (signature.getReturnType()->isFloatTy())
            demangled.name.consume_back("f");
        if (!is_contained(names, demangled.name))
            return {};
    }
    if (demangled.name.consume_front("convert_"))
        return lowerConversion(demangled.name, demangled.isUnsigned, signature);
    return lowerMaths(demangled, signature);
}

} // namespace irscope
