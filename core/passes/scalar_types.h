/// The scalar types of OpenCL C and RenderScript, and the vectors of them.
#pragma once

#include <string_view>

namespace llvm {
class LLVMContext;
class Type;
} // namespace llvm

namespace irscope {

/// Accepts "char" to "double", without the "u" of an unsigned type. Returns null for any other name.
[[nodiscard]] llvm::Type *scalarNamed(std::string_view name, llvm::LLVMContext &context);
/// Returns the length of a fixed vector, or 1 for any other type.
[[nodiscard]] unsigned lanesOf(const llvm::Type *type);

} // namespace irscope
