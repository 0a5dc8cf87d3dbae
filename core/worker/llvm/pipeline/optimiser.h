/// Parses, prints and runs passes with a PassBuilder and its analysis managers: opt's, or a compiler's own.
#pragma once

#include "base/result.h"
#include "worker/llvm/pipeline/pass_objects.h"

namespace llvm {
class PassBuilder;
}

namespace irscope {

class Optimiser {
public:
    /// The builder must have instrumentation callbacks, and must have registered its analyses.
    Optimiser(llvm::Module &module, llvm::PassBuilder &builder, llvm::ModuleAnalysisManager &analyses,
              llvm::FunctionAnalysisManager &functionAnalyses)
        : module_(module), builder_(builder), analyses_(analyses), functionAnalyses_(functionAnalyses) {}

    /// Parses pipeline text at a level into pass objects. A failure carries LLVM's message.
    [[nodiscard]] Result<std::vector<BuiltPass>> parse(const std::string &text, Level level);
    /// Takes the passes out of a pass manager.
    [[nodiscard]] std::vector<BuiltPass> split(llvm::ModulePassManager &passes);
    /// Returns the pass's pipeline text. A container is printed without its children.
    [[nodiscard]] std::string print(BuiltPass &pass);
    [[nodiscard]] std::vector<CataloguedPass> catalogue();

    llvm::PassInstrumentationCallbacks &callbacks();
    llvm::ModuleAnalysisManager &analyses() { return analyses_; }
    void run(llvm::ModulePassManager &passes) { passes.run(module_, analyses_); }

private:
    template <class Manager>
    [[nodiscard]] Result<std::vector<BuiltPass>> parseAs(const std::string &text);

    llvm::Module &module_;
    llvm::PassBuilder &builder_;
    llvm::ModuleAnalysisManager &analyses_;
    llvm::FunctionAnalysisManager &functionAnalyses_;
};

} // namespace irscope
