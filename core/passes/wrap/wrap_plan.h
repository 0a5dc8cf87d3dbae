/// Decides what wrap-kernels will do, and finds every reason why it cannot.
#pragma once

#include "passes/resources/builtins.h"

namespace irscope {

class Remarks;

struct WrapPlan {
    struct Kernel {
        llvm::Function *function;
        unsigned inputsEnd = 0; ///< The inputs are the parameters before this, less an `sret` one.
        llvm::SmallVector<unsigned, 3> axes{}; ///< Of the remaining parameters: 0 for x, 1 for y, 2 for z.
    };
    struct AllocationCall {
        enum Kind { Dimension, Get, Set };
        llvm::CallInst *call;
        Kind kind;
        unsigned allocation; ///< Its position in `allocations`.
        unsigned axis = 0;
        llvm::Type *element = nullptr;
    };

    std::vector<Kernel> kernels;
    std::vector<llvm::GlobalVariable *> globals; ///< Those that the host can set.
    std::vector<llvm::GlobalVariable *> allocations;
    std::vector<AllocationCall> allocationCalls;
    std::vector<std::pair<llvm::CallInst *, Lowering>> builtinCalls;
};

/// For the named functions and those that RenderScript's metadata lists. Empty after an error.
[[nodiscard]] WrapPlan planWrapping(llvm::Module &module, llvm::ArrayRef<std::string> named,
                                    const Remarks &remarks);

/// The first string of each node of the named metadata.
[[nodiscard]] std::vector<llvm::StringRef> listedStrings(const llvm::Module &module, llvm::StringRef name);

} // namespace irscope
