// Explains whether all the threads of a GPU's wave have the same value.
#include "worker/llvm/record/uniformity.h"

#include "worker/llvm/explain/analysed_function.h"

#include <llvm/Analysis/TargetTransformInfo.h>

namespace irscope {

Explanation::Uniformity uniformityOf(const AnalysedFunction &owner, const llvm::Value &value) {
    using enum Explanation::Uniformity;
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    const bool isBranch = instruction && instruction->isTerminator() && instruction->getNumSuccessors() > 1;
    Explanation::Uniformity answer = NotApplicable;
    const auto ask = [&](llvm::UniformityInfo &info) {
        const bool diverges =
            isBranch ? info.hasDivergentTerminator(*instruction->getParent()) : info.isDivergent(&value);
        answer = diverges ? Divergent : Uniform;
    };
    if (llvm::isa<llvm::BasicBlock>(value) || (value.getType()->isVoidTy() && !isBranch))
        return NotApplicable;
    if (owner.get<llvm::TargetIRAnalysis>().hasBranchDivergence(&owner.function))
        ask(owner.get<llvm::UniformityInfoAnalysis>());
    else
        Uniformity(*owner.function.getParent()).analyse(owner.function, ask);
    return answer;
}

} // namespace irscope
