/// Wraps LLVM's PassBuilder and analysis managers, set up as `opt` sets them up.
#pragma once

#include "base/result.h"
#include "worker/llvm/pipeline/pass_objects.h"

namespace irscope {

class Optimiser {
public:
    explicit Optimiser(llvm::Module &module);
    ~Optimiser();

    /// Parses pipeline text at a level into pass objects. A failure carries LLVM's message.
    [[nodiscard]] Result<std::vector<BuiltPass>> parse(const std::string &text, Level level);
    /// Returns the pass's pipeline text. A container is printed without its children.
    [[nodiscard]] std::string print(BuiltPass &pass);
    [[nodiscard]] std::vector<CataloguedPass> catalogue();

    /// Returns a failure if one of opt's options, such as -aa-pipeline, has a bad value.
    [[nodiscard]] const std::optional<Failure> &refusal() const;

    llvm::PassInstrumentationCallbacks &callbacks();
    llvm::ModuleAnalysisManager &analyses();
    void run(llvm::ModulePassManager &passes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope
