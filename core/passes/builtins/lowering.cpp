#include "passes/builtins/lowering.h"

using namespace llvm;

namespace irscope {
namespace {

/// Accepts only C's maths functions: another unmangled name, or one on integers, may mean anything.
std::optional<BuiltinSignature> signatureInC(const Function &function) {
    constexpr StringLiteral names[] = {
        "acos",     "acosh", "asin",  "asinh", "atan", "atan2", "atanh",     "cbrt",   "ceil",
        "copysign", "cos",   "cosh",  "erf",   "erfc", "exp",   "exp10",     "exp2",   "expm1",
        "fabs",     "fdim",  "floor", "fma",   "fmax", "fmin",  "fmod",      "hypot",  "ldexp",
        "lgamma",   "log",   "log10", "log1p", "log2", "logb",  "nextafter", "pow",    "remainder",
        "rint",     "round", "sin",   "sinh",  "sqrt", "tan",   "tanh",      "tgamma", "trunc"};
    StringRef name = function.getName();
    if (function.getReturnType()->isFloatTy() && !is_contained(names, name))
        name.consume_back("f");
    if (!is_contained(names, name) || function.arg_empty() || function.isVarArg())
        return std::nullopt;
    return signatureOf(name, function.getFunctionType()->params());
}

Lowering lowerComputation(const BuiltinSignature &builtin, Type *result, Libclc &library) {
    if (any_of(builtin.parameters, [](const BuiltinType &type) { return type.scalar.empty(); }))
        return {};
    if (builtin.name.starts_with("convert_"))
        return lowerConversion(builtin, result);
    if (Lowering lowering = lowerDirectly(builtin, result))
        return lowering;
    return lowerWithLibclc(builtin, result, library);
}

} // namespace

Lowering loweringOf(const Function &builtin, Libclc &library) {
    const std::optional<BuiltinSignature> signature = signatureOf(builtin);
    if (!signature || signature->name.starts_with("get_"))
        return {};
    if (Lowering lowering = lowerSynchronisation(*signature, *builtin.getFunctionType()))
        return lowering;
    if (Lowering lowering = lowerTransfer(*signature, *builtin.getFunctionType(), library))
        return lowering;
    return lowerComputation(*signature, builtin.getReturnType(), library);
}

Lowering mathsLoweringOf(const Function &builtin, Libclc &library) {
    const auto signature = builtin.getName().starts_with("_Z") ? signatureOf(builtin) : signatureInC(builtin);
    return signature && !signature->name.starts_with("get_")
               ? lowerComputation(*signature, builtin.getReturnType(), library)
               : nullptr;
}

} // namespace irscope
