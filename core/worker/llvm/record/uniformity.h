/// Runs LLVM's uniformity analysis, which tells what the threads of a GPU's wave have in common.
#pragma once

#include <llvm/Analysis/UniformityAnalysis.h>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace irscope {

/// Has a target and analyses of its own, so that those of the passes stay as they are.
class Uniformity {
public:
    explicit Uniformity(const llvm::Module &module);
    ~Uniformity();

    /// Calls `use` with the result, unless the target has no divergence or the function is malformed.
    void analyse(const llvm::Function &function, llvm::function_ref<void(llvm::UniformityInfo &)> use) const;

private:
    std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace irscope
