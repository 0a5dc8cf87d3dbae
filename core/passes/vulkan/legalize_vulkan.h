/// The pass that rewrites IR into the subset that LLVM's Vulkan back end translates correctly.
///
/// It has a list of what is known to work, and reports an error for any other instruction. After an error the
/// module verifies but must not be used. Control flow is left to the structurizer, which must run afterwards.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

struct LegalizeVulkanPass : llvm::PassInfoMixin<LegalizeVulkanPass> {
    static constexpr const char *pipelineName = "legalize-vulkan";

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
};

} // namespace irscope
