/// Owns a PassBuilder and analysis managers, set up as `opt` sets them up.
#pragma once

#include "worker/llvm/pipeline/optimiser.h"

namespace irscope {

class OptSetup {
public:
    explicit OptSetup(llvm::Module &module);
    ~OptSetup();

    [[nodiscard]] Optimiser &optimiser();
    /// Returns a failure if one of opt's options, such as -aa-pipeline, has a bad value.
    [[nodiscard]] const std::optional<Failure> &refusal() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope
