/// The name and parameter types of an OpenCL builtin, to and from its mangled name.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace irscope {

/// A parameter's type, or with `isPointer` the type that it points to. LLVM's types have no signedness.
struct BuiltinType {
    llvm::StringRef scalar; ///< OpenCL's name, such as "uint". Empty for enums, events and images.
    unsigned lanes = 1;
    bool isPointer = false;

    [[nodiscard]] bool isUnsigned() const { return scalar.starts_with('u'); }
    /// Returns the scalar or vector type, or null if `scalar` is empty.
    [[nodiscard]] llvm::Type *valueType(llvm::LLVMContext &context) const;
    /// Returns the type's mangled form, without the pointer.
    [[nodiscard]] std::string mangled() const;

    bool operator==(const BuiltinType &) const = default;
};

struct BuiltinSignature {
    llvm::StringRef name;
    llvm::SmallVector<BuiltinType, 4> parameters;

    /// Returns the mangled name, with pointers into private memory. Only the last parameter may be a pointer.
    [[nodiscard]] std::string mangled() const;
};

/// Returns nothing if the function's name is not mangled, or does not agree with its parameters.
[[nodiscard]] std::optional<BuiltinSignature> signatureOf(const llvm::Function &builtin);

/// Returns the signature of a builtin that takes these numbers. Integers count as signed.
[[nodiscard]] std::optional<BuiltinSignature> signatureOf(llvm::StringRef name,
                                                          llvm::ArrayRef<llvm::Type *> parameters);

} // namespace irscope
