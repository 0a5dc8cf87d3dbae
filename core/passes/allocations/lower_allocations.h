/// The pass that places each buffer in a register, on the stack, on a pseudostack or on the heap. A
/// pseudostack slot is sized at run time: it grows on the stack up to a limit, and then on the heap.
///
/// A front end only says from where to where it needs a buffer. The pass shares stack between buffers that
/// are never live together, checks sizes, and frees what is held when the function fails, returns or unwinds.
/// If any marker is wrong, it reports every cause and changes nothing.
#pragma once

#include "passes/allocations/buffer.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

class LowerAllocationsPass : public llvm::PassInfoMixin<LowerAllocationsPass> {
public:
    static constexpr const char *pipelineName = "lower-allocations";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

private:
    allocations::Options options_;
};

} // namespace irscope
