/// The operations that the Vulkan back end translates rightly, and the rewrites that lead others to them.
#pragma once

namespace llvm {
class Function;
}

namespace irscope {

class Remarks;

/// Leaves memory to be touched only by loads, stores and `atomicrmw` of scalars and vectors.
void simplifyMemoryOperations(llvm::Function &function, const Remarks &remarks);

/// Rewrites arithmetic that the back end rejects, or that means something else under Vulkan.
void rewriteOperations(llvm::Function &function, const Remarks &remarks);

/// Refuses each instruction that is not known to work, and tells whether there was none.
bool checkOperations(const llvm::Function &function, const Remarks &remarks);

} // namespace irscope
