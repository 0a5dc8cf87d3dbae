#include "passes/builtins/signature.h"

#include "passes/scalar_types.h"

using namespace llvm;

namespace irscope {
namespace {

struct Scalar {
    StringLiteral code;
    StringLiteral name;
};

/// Where a name has two codes, OpenCL's comes first and C++'s second.
constexpr Scalar scalars[] = {{"c", "char"},  {"h", "uchar"}, {"s", "short"},  {"t", "ushort"},
                              {"i", "int"},   {"j", "uint"},  {"l", "long"},   {"m", "ulong"},
                              {"Dh", "half"}, {"f", "float"}, {"d", "double"}, {"a", "char"},
                              {"x", "long"},  {"y", "ulong"}};

/// Consumes a name that follows its length. Returns an empty one if there is none.
StringRef consumeName(StringRef &text) {
    size_t length = 0;
    if (text.consumeInteger(10, length) || length > text.size())
        return {};
    const StringRef name = text.take_front(length);
    text = text.drop_front(length);
    return name;
}

std::optional<BuiltinType> consumeType(StringRef &text, ArrayRef<BuiltinType> earlier) {
    BuiltinType type{.isPointer = text.consume_front("P")};
    for (text = text.ltrim("rVK"); text.consume_front("U"); text = text.ltrim("rVK"))
        consumeName(text);
    if (text.consume_front("S")) {
        // The only types that a builtin repeats are its first vector and enums.
        const bool isFirst = text.starts_with('_');
        text = text.split('_').second;
        const auto *vector = find_if(earlier, [](const BuiltinType &each) { return each.lanes > 1; });
        return isFirst && vector != earlier.end() ? BuiltinType{vector->scalar, vector->lanes, type.isPointer}
                                                  : type;
    }
    if (text.consume_front("Dv") && (text.consumeInteger(10, type.lanes) || !text.consume_front("_") ||
                                     !is_contained({2U, 3U, 4U, 8U, 16U}, type.lanes)))
        return std::nullopt;
    for (const Scalar &scalar : scalars)
        if (text.consume_front(scalar.code))
            return BuiltinType{scalar.name, type.lanes, type.isPointer};
    return type.lanes == 1 && !consumeName(text).empty() ? std::optional(type) : std::nullopt;
}

} // namespace

Type *BuiltinType::valueType(LLVMContext &context) const {
    Type *element = scalarNamed(scalar.drop_front(isUnsigned() ? 1 : 0), context);
    return element && lanes > 1 ? FixedVectorType::get(element, lanes) : element;
}

std::string BuiltinType::mangled() const {
    const auto *found = std::ranges::find(scalars, scalar, &Scalar::name);
    return (lanes > 1 ? "Dv" + std::to_string(lanes) + "_" : "") +
           (found == std::end(scalars) ? "?" : found->code.str());
}

std::string BuiltinSignature::mangled() const {
    std::string text = "_Z" + std::to_string(name.size()) + name.str();
    const auto *first = find_if(parameters, [](const BuiltinType &each) { return each.lanes > 1; });
    for (const BuiltinType &type : parameters) {
        text += type.isPointer ? "P" : "";
        text += &type > first && type.mangled() == first->mangled() ? "S_" : type.mangled();
    }
    return text;
}

std::optional<BuiltinSignature> signatureOf(const Function &builtin) {
    StringRef text = builtin.getName();
    if (!text.consume_front("_Z") || builtin.isVarArg())
        return std::nullopt;
    BuiltinSignature signature{consumeName(text)};
    for (const Type *actual : builtin.getFunctionType()->params()) {
        const std::optional<BuiltinType> type = consumeType(text, signature.parameters);
        if (!type ||
            (type->isPointer ? !actual->isPointerTy()
                             : !type->scalar.empty() && type->valueType(builtin.getContext()) != actual))
            return std::nullopt;
        signature.parameters.push_back(*type);
    }
    return text.empty() && !signature.parameters.empty() ? std::optional(signature) : std::nullopt;
}

std::optional<BuiltinSignature> signatureOf(StringRef name, ArrayRef<Type *> parameters) {
    BuiltinSignature signature{name};
    for (const Type *type : parameters) {
        const auto *scalar = find_if(scalars, [&](const Scalar &each) {
            return scalarNamed(each.name, type->getContext()) == type->getScalarType();
        });
        if (scalar == std::end(scalars) || type->isScalableTy())
            return std::nullopt;
        signature.parameters.push_back({scalar->name, lanesOf(type)});
    }
    return signature;
}

} // namespace irscope
