/// Reads the text that a compiler has printed into a verified module.
#pragma once

#include "base/result.h"

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
class SMDiagnostic;
} // namespace llvm

namespace irscope {

/// `name` is the module's identifier, also used in messages. The options of opt do not apply.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
parseModule(const std::string &name, const std::string &text, llvm::LLVMContext &context);

[[nodiscard]] std::string syntaxError(const std::string &name, const llvm::SMDiagnostic &error);
[[nodiscard]] Result<std::unique_ptr<llvm::Module>> verified(std::unique_ptr<llvm::Module> module);

/// Removes `optnone` and its `noinline`, so that passes work on functions that were compiled at -O0.
void stripOptnone(llvm::Module &module);

} // namespace irscope
