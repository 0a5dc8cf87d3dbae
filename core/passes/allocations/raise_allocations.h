/// The pass that turns `malloc` and `free` in ordinary code into the markers of `lower-allocations`.
///
/// It takes only a pair in one function whose pointer does not escape, so that the buffer may move to the
/// stack. What a callee does with a pointer is read from its attributes.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

class RaiseAllocationsPass : public llvm::PassInfoMixin<RaiseAllocationsPass> {
public:
    static constexpr const char *pipelineName = "raise-allocations";

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);
};

} // namespace irscope
