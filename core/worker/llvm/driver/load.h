/// Reads LLVM IR, as text or bitcode, into a verified module.
#pragma once

#include "base/result.h"

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace irscope {

/// `name` is what messages call the input, and becomes the module's identifier. `target` is the triple that
/// the module is going to get, or empty: a module without a data layout is read with that target's.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
loadModule(const std::string &name, std::string bytes, llvm::LLVMContext &context, const std::string &target);

/// The verifier's complaints, if it has any.
[[nodiscard]] std::optional<std::string> verify(const llvm::Module &module);

/// Lets passes work on functions that were compiled at -O0.
void stripOptnone(llvm::Module &module);

} // namespace irscope
