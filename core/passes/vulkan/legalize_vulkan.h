/// The pass that rewrites IR into the subset that LLVM's Vulkan back end translates correctly.
///
/// It has a list of what is known to work, and reports an error for any other instruction. After an error the
/// module verifies but must not be used. Control flow is left to the structurizer, which must run afterwards.
#pragma once

#include "passes/remarks.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

struct LegalizeVulkanPass : llvm::PassInfoMixin<LegalizeVulkanPass> {
    static constexpr const char *pipelineName = "legalize-vulkan";

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
};

// The steps of the pass that work on single instructions.

/// Rewrites memory operations into loads, stores and `atomicrmw` of scalars and vectors.
void simplifyMemoryOperations(llvm::Function &function, const Remarks &remarks);

/// Rewrites arithmetic that the back end rejects, or that means something else under Vulkan.
void rewriteOperations(llvm::Function &function, const Remarks &remarks);

/// Reports an error for each instruction that is not known to work.
void checkOperations(const llvm::Function &function, const Remarks &remarks);

} // namespace irscope
