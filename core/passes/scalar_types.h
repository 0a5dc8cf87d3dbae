/// The scalar types of OpenCL C and RenderScript, and the vectors of them.
#pragma once

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/Value.h>

namespace irscope {

/// Accepts "char" to "double", without the "u" of an unsigned type. Returns null for any other name.
[[nodiscard]] inline llvm::Type *scalarNamed(llvm::StringRef name, llvm::LLVMContext &context) {
    using llvm::Type;
    return llvm::StringSwitch<Type *>(name)
        .Case("char", Type::getInt8Ty(context))
        .Case("short", Type::getInt16Ty(context))
        .Case("int", Type::getInt32Ty(context))
        .Case("long", Type::getInt64Ty(context))
        .Case("half", Type::getHalfTy(context))
        .Case("float", Type::getFloatTy(context))
        .Case("double", Type::getDoubleTy(context))
        .Default(nullptr);
}

/// Returns the length of a fixed vector, or 1 for any other type.
[[nodiscard]] inline unsigned lanesOf(const llvm::Type *type) {
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : 1;
}

/// Returns the bits of a scalar, or of one lane of a vector.
[[nodiscard]] inline unsigned widthOf(const llvm::Value *value) {
    return value->getType()->getScalarSizeInBits();
}

} // namespace irscope
