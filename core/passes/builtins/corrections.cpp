#include "passes/builtins/corrections.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope {
namespace {

/// libclc's gamma function is exp(lgamma(x)), which is precise only where the logarithm is small. This one
/// calls it between 1 and 2, and reaches x by gamma(x + 1) = x gamma(x), with a compensated product.
void defineGamma(Function &function, LibclcCall call) {
    LLVMContext &context = function.getContext();
    BasicBlock *entry = BasicBlock::Create(context, "entry", &function);
    BasicBlock *test = BasicBlock::Create(context, "test", &function);
    BasicBlock *multiply = BasicBlock::Create(context, "multiply", &function);
    BasicBlock *done = BasicBlock::Create(context, "done", &function);
    Type *type = function.getReturnType();
    const auto real = [&](double value) { return ConstantFP::get(type, value); };

    IRBuilder<> b(entry);
    Value *given = function.getArg(0);
    // Beyond 200 every result has overflowed or underflowed. A move by an even number keeps its sign.
    Value *half = b.CreateFMul(given, real(0.5));
    Value *fraction = b.CreateFSub(half, b.CreateUnaryIntrinsic(Intrinsic::trunc, half));
    Value *moved = b.CreateFSub(b.CreateFAdd(fraction, fraction), real(200));
    Value *x = b.CreateSelect(b.CreateFCmpOLT(given, real(-200)), moved, b.CreateMinNum(given, real(200)));
    Value *whole = b.CreateUnaryIntrinsic(Intrinsic::floor, x);
    Value *isBelow = b.CreateFCmpOLT(x, real(1));
    Value *reduced = b.CreateFSub(x, b.CreateFSub(whole, real(1)));
    // The factors are x - k for k from floor(x) - 1 down to 1, or x + k for k from -floor(x) down to 0. The
    // smallest comes first and the product is scaled, so that it overflows only if the result is zero.
    Value *count = b.CreateSelect(isBelow, b.CreateFSub(real(1), whole), b.CreateFSub(whole, real(1)));
    Value *scale = b.CreateSelect(b.CreateFCmpOLT(x, real(-20)), real(0x1p-60), real(1));
    b.CreateBr(test);

    b.SetInsertPoint(test);
    PHINode *left = b.CreatePHI(type, 2, "left");
    PHINode *high = b.CreatePHI(type, 2, "high");
    PHINode *low = b.CreatePHI(type, 2, "low");
    left->addIncoming(count, entry);
    high->addIncoming(scale, entry);
    low->addIncoming(real(0), entry);
    b.CreateCondBr(b.CreateFCmpOGT(left, real(0)), multiply, done);

    b.SetInsertPoint(multiply);
    Value *factor = b.CreateFSub(x, b.CreateSelect(isBelow, b.CreateFSub(real(1), left), left));
    Value *product = b.CreateFMul(high, factor);
    Value *error = b.CreateIntrinsic(type, Intrinsic::fma, {high, factor, b.CreateFNeg(product)});
    left->addIncoming(b.CreateFSub(left, real(1)), multiply);
    high->addIncoming(product, multiply);
    low->addIncoming(b.CreateFAdd(b.CreateFMul(low, factor), error), multiply);
    b.CreateBr(test);

    b.SetInsertPoint(done);
    Value *isSmall = b.CreateFCmpOLT(b.CreateUnaryIntrinsic(Intrinsic::fabs, low),
                                     b.CreateUnaryIntrinsic(Intrinsic::fabs, high));
    Value *sum = b.CreateSelect(isSmall, b.CreateFAdd(high, low), high);
    Value *base = call(b, {reduced});
    Value *result =
        b.CreateSelect(isBelow, b.CreateFMul(b.CreateFDiv(base, sum), scale), b.CreateFMul(base, sum));
    Value *isPole = b.CreateAnd(b.CreateFCmpULT(given, real(0)),
                                b.CreateFCmpUEQ(given, b.CreateUnaryIntrinsic(Intrinsic::floor, given)));
    b.CreateRet(b.CreateSelect(isPole, ConstantFP::getQNaN(type), result));
}

Value *gamma(IRBuilder<> &builder, Value *x, LibclcCall call) {
    Module &module = *builder.GetInsertBlock()->getModule();
    FunctionType *type = FunctionType::get(x->getType(), {x->getType()}, false);
    const std::string name = "irscope.tgamma.f" + std::to_string(x->getType()->getScalarSizeInBits());
    Function *function = module.getFunction(name);
    if (!function || function->getFunctionType() != type) {
        function = Function::Create(type, GlobalValue::InternalLinkage, name, module);
        function->addFnAttr(Attribute::NoInline);
        defineGamma(*function, call);
    }
    return builder.CreateCall(function, {x});
}

/// Returns the zero that `sinpi` or `tanpi` has at the whole number x.
Value *zeroAt(IRBuilder<> &b, Value *x, bool alternates) {
    const auto real = [&](double value) { return ConstantFP::get(x->getType(), value); };
    if (alternates) {
        Value *half = b.CreateFMul(b.CreateUnaryIntrinsic(Intrinsic::trunc, x), real(0.5));
        x = b.CreateSelect(b.CreateFCmpOEQ(half, b.CreateUnaryIntrinsic(Intrinsic::trunc, half)), x,
                           b.CreateFNeg(x));
    }
    return b.CreateCopySign(real(0), x);
}

/// Builds `mad_sat` of `long` in 128 bits, where the sum is exact. libclc's test for overflow is wrong.
Value *saturatedSum(IRBuilder<> &b, Value *x, Value *y, Value *z) {
    Type *wide = b.getInt128Ty();
    Value *product = b.CreateMul(b.CreateSExt(x, wide), b.CreateSExt(y, wide));
    Value *sum = b.CreateAdd(product, b.CreateSExt(z, wide));
    Value *low = b.CreateTrunc(sum, x->getType());
    Value *high = b.CreateTrunc(b.CreateLShr(sum, 64), x->getType());
    Value *limit = b.CreateXor(b.CreateAShr(high, 63), INT64_MAX);
    return b.CreateSelect(b.CreateICmpEQ(high, b.CreateAShr(low, 63)), low, limit);
}

} // namespace

Value *callCorrected(IRBuilder<> &b, const BuiltinSignature &signature, ArrayRef<Value *> arguments,
                     LibclcCall call) {
    const StringRef builtin = signature.name;
    Value *x = arguments.front();
    Type *type = x->getType();
    const auto isOneOf = [&](std::initializer_list<StringRef> names) { return is_contained(names, builtin); };
    const auto isZero = [&](Value *value) { return b.CreateFCmpOEQ(value, ConstantFP::get(type, 0)); };
    if (builtin == "mad_sat" && type->isIntegerTy(64) && !signature.parameters.front().isUnsigned())
        return saturatedSum(b, x, arguments[1], arguments[2]);
    if (builtin == "ldexp") {
        // A larger exponent overflows inside the function, and gives the same results.
        const auto number = [&](int value) { return ConstantInt::getSigned(arguments[1]->getType(), value); };
        Value *exponent = b.CreateBinaryIntrinsic(Intrinsic::smin, arguments[1], number(4096));
        Value *result = call(b, {x, b.CreateBinaryIntrinsic(Intrinsic::smax, exponent, number(-4096))});
        return b.CreateSelect(b.CreateFCmpUNO(x, x), x, result);
    }
    if (isOneOf({"lgamma", "lgamma_r"})) {
        Value *result = call(b, arguments);
        Value *isLowest = b.CreateFCmpOEQ(x, ConstantFP::getInfinity(type, true));
        return b.CreateSelect(isLowest, ConstantFP::getInfinity(type), result);
    }
    if (builtin == "tgamma")
        return gamma(b, x, call);
    if (isOneOf({"cospi", "sinpi", "tanpi"})) {
        Value *result = call(b, arguments);
        Value *zero = builtin == "cospi" ? ConstantFP::get(type, 0) : zeroAt(b, x, builtin == "tanpi");
        return b.CreateSelect(isZero(result), zero, result);
    }
    if (!type->getScalarType()->isDoubleTy())
        return call(b, arguments);

    if (isOneOf({"pow", "powr"})) {
        // A larger exponent overflows inside the function. This one is even, and gives the same results.
        Value *y = arguments[1];
        Value *limit = ConstantFP::get(type, 0x1p70);
        Value *size = b.CreateUnaryIntrinsic(Intrinsic::fabs, y);
        Value *isFinite = b.CreateFCmpOLT(size, ConstantFP::getInfinity(type));
        Value *isHuge = b.CreateAnd(b.CreateFCmpOGT(size, limit), isFinite);
        Value *limited = b.CreateCopySign(limit, y);
        return call(b, {x, b.CreateSelect(isHuge, limited, y)});
    }
    Value *result = call(b, arguments);
    if (isOneOf({"asin", "asinpi", "atan", "atanpi", "erf", "expm1", "sin", "sincos", "tan"}))
        return b.CreateSelect(isZero(x), x, result);
    return result;
}

} // namespace irscope
