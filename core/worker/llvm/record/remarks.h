/// Finds the instruction that a remark is about. LLVM's remarks name only a block and a source location.
#pragma once

#include "worker/llvm/record/value_ids.h"

namespace llvm {
class DiagnosticInfoOptimizationBase;
}

namespace irscope {

class RemarkLocator {
public:
    explicit RemarkLocator(const ValueIds &ids) : ids_(ids) {}

    /// Sets the remark's ids. If several instructions match the remark, only the function and block are set.
    void locate(Remark &remark, const llvm::DiagnosticInfoOptimizationBase &source);
    /// Forgets the matched calls. Calls of one function are matched by order, which holds only within a step.
    void endStep() { taken_.clear(); }

private:
    [[nodiscard]] ValueId takeDeletedCall(const GlobalState &caller, ValueId callee);

    const ValueIds &ids_;
    llvm::SmallDenseSet<std::uint32_t, 4> taken_;
};

} // namespace irscope
