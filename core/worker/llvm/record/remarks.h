/// Finds the instruction that a remark is about. LLVM's remarks name only a block and a source location.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace llvm {
class DiagnosticInfoIROptimization;
}

namespace irscope {

class RemarkLocator {
public:
    explicit RemarkLocator(const ValueIds &identities) : identities_(identities) {}

    /// Sets the remark's ids. Where several instructions fit what it says, it stays with the block.
    void locate(Remark &remark, const llvm::DiagnosticInfoIROptimization &source);
    /// Calls of one function are told apart by their order, which holds within a step.
    void endStep() { taken_.clear(); }

private:
    [[nodiscard]] ValueId takeDeletedCall(const GlobalState &caller, ValueId callee);

    const ValueIds &identities_;
    llvm::SmallDenseSet<std::uint32_t, 4> taken_;
};

} // namespace irscope
