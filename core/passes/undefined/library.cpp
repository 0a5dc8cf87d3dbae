#include "passes/undefined/library.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>

#include <printf.h>

using namespace llvm;

namespace irscope::undefined {
namespace {

TargetLibraryInfo libraryOf(const Module &module) {
    static std::map<std::string, TargetLibraryInfoImpl> known;
    const Triple &triple = module.getTargetTriple();
    return TargetLibraryInfo(known.try_emplace(triple.str(), triple).first->second);
}

/// Returns true if the name is in the list, also with the suffix of C's float or long double form.
bool isAmong(StringRef name, std::initializer_list<StringRef> names) {
    return is_contained(names, name) ||
           ((name.ends_with('f') || name.ends_with('l')) && is_contained(names, name.drop_back()));
}

bool fits(int expected, const Type &type) {
    if ((expected & PA_FLAG_PTR) != 0)
        return type.isPointerTy();
    switch (expected & ~PA_FLAG_MASK) {
    case PA_FLOAT:
    case PA_DOUBLE:
        return type.isFloatingPointTy() && type.isDoubleTy() == ((expected & PA_FLAG_LONG_DOUBLE) == 0);
    case PA_STRING:
    case PA_WSTRING:
        return type.isPointerTy();
    case PA_POINTER:
        return type.isPointerTy() || type.isIntegerTy(64);
    default:
        return type.isPointerTy() || type.isIntegerTy(64) ||
               (type.isIntegerTy() && (expected & (PA_FLAG_LONG | PA_FLAG_LONG_LONG)) == 0);
    }
}

} // namespace

std::optional<LibraryFunction> libraryFunctionOf(const Function &declaration) {
    using enum Library;
    using Row = LibraryFunction;
    const StringRef name = declaration.getName();
    if (declaration.isIntrinsic())
        return StringSwitch<std::optional<Row>>(name)
            .StartsWith("llvm.memcpy.", Row{Copy, 2, 2})
            .StartsWith("llvm.memmove.", Row{Move, 2, 2})
            .StartsWith("llvm.memset.", Row{Set, 1, 2})
            .Default(std::nullopt);
    if (declaration.hasFnAttribute(Attribute::AllocKind) && name.contains("__rust_"))
        return StringSwitch<std::optional<Row>>(name)
            .EndsWith("__rust_alloc", Row{Allocate, 0, 0})
            .EndsWith("__rust_alloc_zeroed", Row{AllocateZeroed, 0, 0})
            .EndsWith("__rust_realloc", Row{Allocate, 1, 3})
            .EndsWith("__rust_dealloc", Row{Free})
            .Default(std::nullopt);
    if (!isKnownToLlvm(declaration))
        return std::nullopt;
    return StringSwitch<std::optional<Row>>(name)
        .Case("memcpy", Row{Copy, 2, 2})
        .Case("memmove", Row{Move, 2, 2})
        .Case("memset", Row{Set, 1, 2})
        .Cases({"memcmp", "bcmp"}, Row{CompareBytes, 2, 2})
        .Case("memchr", Row{FindByte, 1, 2})
        .Cases({"strlen", "strchr", "strrchr", "atoi", "atol", "atoll"}, Row{ReadStrings})
        .Cases({"strcmp", "strcasecmp", "strstr", "strspn", "strcspn", "strpbrk"}, Row{ReadStrings, 2})
        .Case("strnlen", Row{ReadStrings, 1, 1})
        .Cases({"strncmp", "strncasecmp"}, Row{ReadStrings, 2, 2})
        .Cases({"strcpy", "stpcpy"}, Row{CopyString, 2})
        .Case("strncpy", Row{CopyPaddedString, 2, 2})
        .Case("strcat", Row{AppendString, 2})
        .Case("strdup", Row{DuplicateString})
        .Case("strndup", Row{DuplicateString, 1, 1})
        .Cases({"malloc", "valloc", "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t",
                "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t"},
               Row{Allocate, 0, 0})
        .Cases({"aligned_alloc", "memalign"}, Row{Allocate, 0, 1})
        .Case("calloc", Row{AllocateZeroed, 0, 0, 1})
        .Case("realloc", Row{Allocate, 1, 1})
        .Cases({"free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm", "_ZdlPvSt11align_val_t",
                "_ZdaPvSt11align_val_t", "_ZdlPvmSt11align_val_t", "_ZdaPvmSt11align_val_t"},
               Row{Free})
        .Default(std::nullopt);
}

bool isKnownToLlvm(const Function &function) {
    LibFunc known{};
    return !function.hasLocalLinkage() && libraryOf(*function.getParent()).getLibFunc(function, known);
}

bool isInexact(const Function &declaration) {
    const StringRef name = declaration.isIntrinsic()
                               ? declaration.getName().split('.').second.split('.').first
                               : declaration.getName();
    return isAmong(name,
                   {"acos", "acosh", "asin",  "asinh",  "atan",  "atan2", "atanh", "cbrt",  "cos",   "cosh",
                    "erf",  "exp",   "exp10", "exp2",   "expm1", "hypot", "log",   "log10", "log1p", "log2",
                    "pow",  "powi",  "sin",   "sincos", "sinh",  "tan",   "tanh",  "tgamma"});
}

bool isArithmetic(const Function &declaration) {
    const StringRef name = declaration.getName();
    if (any_of(declaration.getFunctionType()->params(), std::mem_fn(&Type::isPointerTy)))
        return false;
    // LLVM lists neither the compiler's own functions for complex numbers, nor toupper and tolower.
    if (is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3", "toupper", "tolower"}, name))
        return true;
    return isKnownToLlvm(declaration) &&
           (isInexact(declaration) ||
            isAmong(name, {"abs",     "labs",  "llabs",     "ffs",    "ffsll", "isdigit",   "isascii",
                           "toascii", "ceil",  "copysign",  "fabs",   "fdim",  "floor",     "fmax",
                           "fmin",    "fmod",  "ilogb",     "ldexp",  "logb",  "nearbyint", "remainder",
                           "rint",    "round", "roundeven", "scalbn", "sqrt",  "trunc"}));
}

void inferLibraryAttributes(Module &module) {
    const TargetLibraryInfo library = libraryOf(module);
    for (Function &function : module)
        if (function.isDeclaration() && !function.hasFnAttribute(Attribute::NoBuiltin))
            inferNonMandatoryLibFuncAttrs(function, library);
}

FormatCheck checkFormat(const CallBase &call) {
    const Function *callee = call.getCalledFunction();
    StringRef format;
    if (!callee || !is_contained({"printf", "fprintf", "sprintf", "snprintf"}, callee->getName()) ||
        !isKnownToLlvm(*callee) || !getConstantStringInfo(call.getArgOperand(callee->arg_size() - 1), format))
        return {};
    std::array<int, 64> expected{};
    const std::size_t count = std::min(
        parse_printf_format(format.str().c_str(), expected.size(), expected.data()), expected.size());
    FormatCheck check{.fits = callee->arg_size() + count <= call.arg_size()};
    for (unsigned i = 0; check.fits && i < count; ++i) {
        const unsigned argument = callee->arg_size() + i;
        check.fits = fits(expected.at(i), *call.getArgOperand(argument)->getType());
        // With a precision, a string needs no null character.
        if (check.fits && expected.at(i) == PA_STRING && !format.contains('.') && !format.contains("%ls"))
            check.strings.push_back(argument);
    }
    return check;
}

} // namespace irscope::undefined
