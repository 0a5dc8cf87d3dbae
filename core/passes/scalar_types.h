/// Maps the names of the scalar types of OpenCL C and RenderScript to LLVM types.
#pragma once

#include <string_view>

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace irscope {

/// Accepts "char" to "double", without the "u" of an unsigned type. Returns null for any other name.
[[nodiscard]] llvm::Type *scalarNamed(std::string_view name, llvm::LLVMContext &context);

} // namespace irscope
