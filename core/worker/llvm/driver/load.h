/// Reads LLVM IR, as text or bitcode, into a verified module.
#pragma once

#include "base/result.h"

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace irscope {

/// Parses and verifies `bytes`. `name` is the module's identifier, also used in messages. `target` is the
/// triple that the module will get, or empty; a module without a data layout is read with that target's.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
loadModule(const std::string &name, std::string bytes, llvm::LLVMContext &context, const std::string &target);

/// The same for a module that a compiler has printed, to which opt's options do not apply.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
parseModule(const std::string &name, const std::string &text, llvm::LLVMContext &context);

/// Removes `optnone` and its `noinline`, so that passes work on functions that were compiled at -O0.
void stripOptnone(llvm::Module &module);

} // namespace irscope
