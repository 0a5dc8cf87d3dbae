/// Compiles a module for this machine without optimising it, so that it behaves as its IR says.
#pragma once

#include "protocol/request.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace irscope {

/// Fails if the module's code cannot run on this machine.
[[nodiscard]] Result<std::unique_ptr<llvm::Module>> loadForHost(const std::string &bitcode,
                                                                llvm::LLVMContext &context);

[[nodiscard]] Result<std::string> objectForHost(llvm::Module &module);

[[nodiscard]] Result<record::Exported> compileForHost(const ObjectRequest &request);

} // namespace irscope
