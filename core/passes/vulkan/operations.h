/// Checks for operations that the Vulkan back end translates correctly, and rewrites others into them.
#pragma once

namespace llvm {
class Function;
}

namespace irscope {

class Remarks;

/// Rewrites memory operations into loads, stores and `atomicrmw` of scalars and vectors.
void simplifyMemoryOperations(llvm::Function &function, const Remarks &remarks);

/// Rewrites arithmetic that the back end rejects, or that means something else under Vulkan.
void rewriteOperations(llvm::Function &function, const Remarks &remarks);

/// Reports an error for each instruction that is not known to work. Returns true if there was none.
bool checkOperations(const llvm::Function &function, const Remarks &remarks);

} // namespace irscope
