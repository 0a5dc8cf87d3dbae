/// The strongly connected components of the call graph, including the calls that other modules may make.
#pragma once

#include <llvm/IR/Module.h>

#include <vector>

namespace irscope::allocations {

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
