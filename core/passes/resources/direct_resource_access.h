/// The pass that makes helpers fetch a resource themselves instead of receiving a pointer to it.
///
/// Vulkan cannot in general pass a pointer into a buffer to a function. If all calls agree on the resource,
/// the parameter is not needed: it is left unused, for `deadargelim` to remove. With `specialize`, calls that
/// disagree get copies of the helper, and an offset travels as an index.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

class DirectResourceAccessPass : public llvm::PassInfoMixin<DirectResourceAccessPass> {
public:
    static constexpr const char *pipelineName = "direct-resource-access";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    bool specialize_ = false;
};

} // namespace irscope
