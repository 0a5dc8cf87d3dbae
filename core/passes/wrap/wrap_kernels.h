/// The pass that wraps each per-element function, as in RenderScript, in a Vulkan compute entry point.
///
/// The entry point finds its element, loads the inputs, calls the function and stores the result. If any
/// kernel cannot be wrapped, the pass reports every cause and changes nothing.
#pragma once

#include "passes/resources/interface.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

class WrapKernelsPass : public llvm::PassInfoMixin<WrapKernelsPass> {
public:
    static constexpr const char *pipelineName = "wrap-kernels";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    std::vector<std::string> kernels_;
    std::optional<WorkgroupSize> localSize_;
};

} // namespace irscope
