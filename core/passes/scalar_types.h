/// The scalar types of OpenCL C and RenderScript, by name.
#pragma once

#include <string_view>

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace irscope {

/// From "char" to "double", without the "u" of an unsigned type. Null for any other name.
[[nodiscard]] llvm::Type *scalarNamed(std::string_view name, llvm::LLVMContext &context);

} // namespace irscope
