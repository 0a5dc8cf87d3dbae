/// The pass that cuts a module down to one Vulkan entry point.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

class KeepKernelPass : public llvm::PassInfoMixin<KeepKernelPass> {
public:
    static constexpr const char *pipelineName = "keep-kernel";

    /// Gives what is wrong with the parameter, or nothing.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    std::string name_; ///< Empty for the first.
};

} // namespace irscope
