/// Hides how the versions of LLVM that the recorder builds for ask a target for its sources of divergence.
#pragma once

#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Config/llvm-config.h>

namespace irscope::versions {

/// `Rules` has the static functions `diverges` and `isAlwaysUniform`, which take a value.
template <class Rules>
class DivergentTarget : public llvm::TargetTransformInfoImplCRTPBase<DivergentTarget<Rules>> {
public:
    explicit DivergentTarget(const llvm::DataLayout &layout)
        : llvm::TargetTransformInfoImplCRTPBase<DivergentTarget>(layout) {}

    static llvm::TargetTransformInfo infoFor(const llvm::Function &function) {
#if LLVM_VERSION_MAJOR >= 21
        return llvm::TargetTransformInfo(std::make_unique<DivergentTarget>(function.getDataLayout()));
#else
        return llvm::TargetTransformInfo(DivergentTarget(function.getDataLayout()));
#endif
    }

#if LLVM_VERSION_MAJOR >= 22
    [[nodiscard]] bool hasBranchDivergence(const llvm::Function *) const override { return true; }
    [[nodiscard]] llvm::InstructionUniformity
    getInstructionUniformity(const llvm::Value *value) const override {
        using enum llvm::InstructionUniformity;
        return Rules::isAlwaysUniform(*value) ? AlwaysUniform
               : Rules::diverges(*value)      ? NeverUniform
                                              : Default;
    }
#else
    bool hasBranchDivergence(const llvm::Function *) const { return true; }
    bool isAlwaysUniform(const llvm::Value *value) const { return Rules::isAlwaysUniform(*value); }
    bool isSourceOfDivergence(const llvm::Value *value) const {
        return !Rules::isAlwaysUniform(*value) && Rules::diverges(*value);
    }
#endif
};

} // namespace irscope::versions
