/// The analysis half of wrap-kernels: plans the rewrite, and reports every reason why it is impossible.
#pragma once

#include "passes/builtins/lowering.h"

namespace irscope {

struct WrapPlan {
    struct Kernel {
        llvm::Function *function;
        unsigned inputsEnd = 0; ///< The inputs are the parameters before this, less an `sret` one.
        llvm::SmallVector<unsigned, 3> axes{}; ///< The axis of each later parameter: 0 is x, 1 y, 2 z.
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
    std::vector<llvm::GlobalVariable *> globals; ///< The variables that the host can set.
    std::vector<llvm::GlobalVariable *> allocations;
    std::vector<AllocationCall> allocationCalls;
    std::vector<std::pair<llvm::CallInst *, Lowering>> builtinCalls;
    std::shared_ptr<Libclc> library; ///< The lowerings refer to it.
};

/// Plans the `named` functions and those in RenderScript's metadata. The plan is empty after an error.
[[nodiscard]] WrapPlan planWrapping(llvm::Module &module, llvm::ArrayRef<std::string> named,
                                    const Remarks &remarks);

/// Returns the first string of each node of the named metadata.
[[nodiscard]] std::vector<llvm::StringRef> listedStrings(const llvm::Module &module, llvm::StringRef name);

} // namespace irscope
