/// The pass that orders a function's blocks for a SIMD GPU.
///
/// The lanes of such a machine run at one address, and those that jump ahead wait there for the rest. That
/// works best when jumps go down the page, loops are unbroken and the return comes last. Nothing but the
/// order changes.
#pragma once

#include <llvm/IR/PassManager.h>

namespace irscope {

struct BlockLayoutPass : llvm::PassInfoMixin<BlockLayoutPass> {
    static constexpr const char *pipelineName = "block-layout";

    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace irscope
