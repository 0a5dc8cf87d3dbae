#include "passes/scalar_types.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DerivedTypes.h>

namespace irscope {

llvm::Type *scalarNamed(std::string_view name, llvm::LLVMContext &context) {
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

unsigned lanesOf(const llvm::Type *type) {
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : 1;
}

} // namespace irscope
