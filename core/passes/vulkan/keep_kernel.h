/// The pass that reduces a module to one Vulkan entry point and what it reaches.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

class KeepKernelPass : public llvm::PassInfoMixin<KeepKernelPass> {
public:
    static constexpr const char *pipelineName = "keep-kernel";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    std::string name_; ///< The entry point to keep; empty for the first.
};

} // namespace irscope
