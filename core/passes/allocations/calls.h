/// What calls can do where LLVM's attributes say too little or are wrong: recursion, and the C library.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace irscope::allocations {

/// Returns true if a function that is defined elsewhere may call functions of this module.
[[nodiscard]] bool mayCallBack(const llvm::Function &function, const llvm::TargetLibraryInfo &library);

/// Returns true if the callee never keeps, frees or prints this pointer argument. It may return it.
[[nodiscard]] bool onlyBorrows(const llvm::CallBase &call, unsigned argument);

/// Finds the functions whose `captures` attributes are wrong. LLVM says that `ctermid` does not capture the
/// pointer that it returns, and infers the attributes of its callers from that.
[[nodiscard]] llvm::SmallPtrSet<const llvm::Function *, 4> findWrongCaptures(const llvm::Module &module);

/// A strongly connected component of the call graph, including the calls that other modules may make.
struct CallComponent {
    llvm::SmallVector<llvm::Function *, 1> definitions;
    llvm::SmallVector<unsigned> callees; ///< The indices of the other components that this one calls.
    bool hasCycle = false;

    /// Returns true if a function of this component can have several frames on one stack.
    [[nodiscard]] bool mayRecurse(const llvm::Function &function) const {
        return hasCycle && !function.doesNotRecurse();
    }
};

/// Returns the components, callees first. An indirect call, or a call of an unknown function, may reach any
/// function that is visible outside the module or has its address taken.
[[nodiscard]] std::vector<CallComponent> findCallComponents(llvm::Module &module);

} // namespace irscope::allocations
