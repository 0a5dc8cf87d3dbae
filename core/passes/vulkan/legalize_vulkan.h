/// The pass that rewrites IR into the subset that Vulkan can express, instruction by instruction.
///
/// It has a list of what is known to work, and reports an error for any other instruction. After an error the
/// module verifies but must not be used. Switches and irreducible loops are left to LLVM's passes.
#pragma once

#include "passes/remarks.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

struct LegalizeVulkanPass : llvm::PassInfoMixin<LegalizeVulkanPass> {
    static constexpr const char *pipelineName = "legalize-vulkan";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter);
    void printPipeline(llvm::raw_ostream &stream, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const;
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &);

private:
    unsigned storageBits_ = 8; ///< The width of the narrowest integer that a buffer may hold.
};

// The steps of the pass that work on single instructions.

/// Replaces each small local array of pointers by stack slots that can be promoted.
void splitPointerArrays(llvm::Function &function, const Remarks &remarks);

/// Rewrites memory operations into loads and stores of scalars and vectors, and atomics of integers.
void simplifyMemoryOperations(llvm::Function &function, const Remarks &remarks);

/// Rewrites arithmetic that Vulkan lacks, or that means something else under Vulkan.
void rewriteOperations(llvm::Function &function, const Remarks &remarks);

/// Replaces 8-, 16- and 64-bit arithmetic with 32-bit arithmetic where it can. It leaves dead code behind.
void preferWords(llvm::Function &function);

/// Reports an error for each instruction that is not known to work.
void checkOperations(const llvm::Function &function, const Remarks &remarks);

} // namespace irscope
