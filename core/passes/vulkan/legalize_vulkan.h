/// The pass that leaves only the forms that LLVM's Vulkan back end translates rightly.
///
/// It goes by a list of what is known to work, and refuses the rest by instruction. After a refusal the
/// module verifies but must not be used. Control flow is left to the structurizer, which has to run
/// afterwards.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

struct LegalizeVulkanPass : llvm::PassInfoMixin<LegalizeVulkanPass> {
    static constexpr const char *pipelineName = "legalize-vulkan";

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
};

} // namespace irscope
