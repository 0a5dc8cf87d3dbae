/// The run-time support functions that lowered code calls. Each is added to the module on first use.
#pragma once

#include <llvm/IR/Module.h>

namespace irscope::allocations {

enum class Failure { TooLarge = -5, OutOfMemory = -11 };

/// Weak functions that a program can override by defining them, in this module or another.
enum class Hook { Malloc, Free, Error };

[[nodiscard]] llvm::StringRef nameOf(Hook hook);
[[nodiscard]] llvm::FunctionType *typeOf(Hook hook, const llvm::Module &module);

class Runtime {
public:
    /// Any global of the module that has a hook's name must be a function of the hook's type.
    explicit Runtime(llvm::Module &module) : module_(module) {}

    [[nodiscard]] llvm::Function *hook(Hook hook);
    /// Returns the C library's `malloc` or `free`.
    [[nodiscard]] llvm::FunctionCallee library(Hook hook);
    /// `void(ptr owner, ptr free)`: if the owner holds a block, empties the owner and frees the block.
    [[nodiscard]] llvm::Function *release();
    [[nodiscard]] llvm::Constant *personality();

private:
    llvm::Module &module_;
    llvm::Function *release_ = nullptr;
};

} // namespace irscope::allocations
