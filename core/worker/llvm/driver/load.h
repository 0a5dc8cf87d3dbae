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

/// Parses bitcode that irscope itself has written, so a failure is not the user's fault.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>>
parseOwnBitcode(const std::string &name, const std::string &bitcode, llvm::LLVMContext &context);

} // namespace irscope
