/// The pass that rewrites what LLVM's SPIR-V back end gets wrong in a module for OpenCL.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

class LegalizeOpenClPass : public llvm::PassInfoMixin<LegalizeOpenClPass> {
public:
    static constexpr const char *pipelineName = "legalize-opencl";

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
};

} // namespace irscope
