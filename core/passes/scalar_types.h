/// The scalar types of OpenCL C and RenderScript, and functions that treat scalars and vectors alike.
#pragma once

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>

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

/// Builds the integers that have the bits of a scalar or a vector.
inline llvm::Value *bitsOf(llvm::IRBuilder<> &builder, llvm::Value *value) {
    return builder.CreateBitCast(value, value->getType()->getWithNewType(builder.getIntNTy(widthOf(value))));
}

/// Extracts a lane of a vector. Returns a scalar as it is.
inline llvm::Value *laneOf(llvm::IRBuilder<> &builder, llvm::Value *value, unsigned lane) {
    return value->getType()->isVectorTy() ? builder.CreateExtractElement(value, lane) : value;
}

/// Inserts `part` into a lane of a vector. Returns `part` if `whole` is a scalar.
inline llvm::Value *withLane(llvm::IRBuilder<> &builder, llvm::Value *whole, llvm::Value *part,
                             unsigned lane) {
    return whole->getType()->isVectorTy() ? builder.CreateInsertElement(whole, part, lane) : part;
}

} // namespace irscope
