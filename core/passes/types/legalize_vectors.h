/// The pass that removes the vector lengths and integer widths that SPIR-V does not have.
///
/// The optimiser invents such types, so this belongs after the last `instcombine`.
#pragma once

#include "passes/remarks.h"
#include "passes/types/legal_types.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

class LegalizeVectorsPass : public llvm::PassInfoMixin<LegalizeVectorsPass> {
public:
    static constexpr const char *pipelineName = "legalize-vectors";

    /// Applies one pipeline parameter. Returns an error message, or "" on success.
    [[nodiscard]] std::string setParameter(llvm::StringRef parameter) {
        if (parameter == "any-length")
            anyLength_ = true;
        else if (parameter == "opencl" || parameter == "vulkan")
            legal_.isVulkan = parameter == "vulkan";
        else
            return "there is no such parameter";
        return {};
    }

    void printPipeline(llvm::raw_ostream &stream,
                       llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
        stream << pipelineName << (anyLength_ ? "<any-length>" : legal_.isVulkan ? "<vulkan>" : "");
    }

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
        return !anyLength_ && legalizeTypes(module, legal_, Remarks(pipelineName)).changed
                   ? llvm::PreservedAnalyses::none()
                   : llvm::PreservedAnalyses::all();
    }

private:
    LegalTypes legal_;
    bool anyLength_ = false;
};

} // namespace irscope
