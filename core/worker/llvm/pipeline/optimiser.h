/// LLVM's pass builder and analyses, set up as `opt` sets them up, behind the few things a run needs of them.
#pragma once

#include "base/result.h"
#include "worker/llvm/pipeline/pass_objects.h"

namespace irscope {

class Optimiser {
public:
    explicit Optimiser(llvm::Module &module);
    ~Optimiser();

    /// The passes that a text means at a level. LLVM's message if it means none.
    [[nodiscard]] Result<std::vector<BuiltPass>> parse(const std::string &text, Level level);
    /// A pass as it prints itself; a container without its children.
    [[nodiscard]] std::string print(BuiltPass &pass);
    [[nodiscard]] std::vector<CataloguedPass> catalogue();

    /// Set if one of opt's options, such as -aa-pipeline, has a bad value.
    [[nodiscard]] const std::optional<Failure> &refusal() const;

    llvm::PassInstrumentationCallbacks &callbacks();
    llvm::ModuleAnalysisManager &analyses();
    void run(llvm::ModulePassManager &passes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope
