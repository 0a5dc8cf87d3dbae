/// Notes what the code generator knows of each function's cost, while it prints the function's assembly.
#pragma once

#include "model/costs.h"

#include <memory>

namespace llvm {
class Module;
}

namespace irscope {

class BackEnd;

class CostRecorder {
public:
    /// Construct it before the back end runs. The back end must keep its assembly, with comments.
    CostRecorder(const BackEnd &backEnd, llvm::Module &module);
    ~CostRecorder();

    /// Returns the costs, not yet measured, once the back end has run.
    [[nodiscard]] Costs take();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope
