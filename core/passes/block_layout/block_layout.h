/// The pass that orders a function's blocks for a SIMD GPU.
///
/// The lanes of such a machine share one program counter, and lanes that jump ahead wait there for the rest.
/// That works best when branches go forwards, loops are contiguous and the return comes last. Only the order
/// changes.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

struct BlockLayoutPass : llvm::PassInfoMixin<BlockLayoutPass> {
    static constexpr const char *pipelineName = "block-layout";

    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace irscope
