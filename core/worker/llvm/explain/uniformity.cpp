// Explains whether all the threads of a GPU's wave have the same value.
#include "passes/resources/builtins.h"
#include "worker/llvm/explain/analysed_function.h"

#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/Passes/PassBuilder.h>

namespace irscope {
namespace {

/// Names the sources of divergence in OpenCL C, before and after its lowering. LLVM's SPIR-V target names
/// none.
class SpirTarget : public llvm::TargetTransformInfoImplBase {
public:
    explicit SpirTarget(const llvm::DataLayout &layout) : TargetTransformInfoImplBase(layout) {}

    [[nodiscard]] bool hasBranchDivergence(const llvm::Function *) const override { return true; }
    [[nodiscard]] llvm::InstructionUniformity
    getInstructionUniformity(const llvm::Value *value) const override {
        return diverges(*value) ? llvm::InstructionUniformity::NeverUniform
                                : llvm::InstructionUniformity::Default;
    }

private:
    static bool diverges(const llvm::Value &value) {
        constexpr unsigned global = 1, constant = 2, local = 3, storageBuffer = 11, uniform = 12,
                           pushConstant = 13;
        if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&value))
            return argument->getParent()->getCallingConv() != llvm::CallingConv::SPIR_KERNEL;
        if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&value))
            return !llvm::is_contained({global, constant, local, storageBuffer, uniform, pushConstant},
                                       load->getPointerAddressSpace());
        if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&value))
            return !call->getType()->isVoidTy() &&
                   (!call->getCalledFunction() || diverges(*call->getCalledFunction()));
        return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(value);
    }

    static bool diverges(const llvm::Function &callee) {
        const llvm::StringRef name = callee.isIntrinsic() ? callee.getName() : builtinName(callee.getName());
        if (callee.isIntrinsic() && !name.starts_with("llvm.spv."))
            return !callee.doesNotAccessMemory();
        for (const char *shared :
             {"get_group_id", "get_num_groups", "get_global_size", "get_local_size",
              "get_enqueued_local_size", "get_global_offset", "get_work_dim", "llvm.spv.group.id",
              "llvm.spv.num.workgroups", "llvm.spv.resource.", "__spirv_SpecConstant"})
            if (name.starts_with(shared))
                return false;
        for (const char *own : {"get_", "sub_group_", "work_group_", "llvm.spv.", "__spirv_"})
            if (name.starts_with(own))
                return true;
        return !callee.isDeclaration() || !callee.doesNotAccessMemory();
    }
};

} // namespace

Explanation::Uniformity uniformityOf(const AnalysedFunction &owner, const llvm::Value &value) {
    using enum Explanation::Uniformity;
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    const bool isBranch = instruction && instruction->isTerminator() && instruction->getNumSuccessors() > 1;
    const auto answer = [&](llvm::UniformityInfo &info) {
        return (isBranch ? info.hasDivergentTerminator(*instruction->getParent()) : info.isDivergent(&value))
                   ? Divergent
                   : Uniform;
    };
    if (llvm::isa<llvm::BasicBlock>(value) || (value.getType()->isVoidTy() && !isBranch))
        return NotApplicable;
    if (owner.get<llvm::TargetIRAnalysis>().hasBranchDivergence(&owner.function))
        return answer(owner.get<llvm::UniformityInfoAnalysis>());
    if (!owner.function.getParent()->getTargetTriple().isSPIROrSPIRV())
        return NotApplicable;
    // These analyses are apart from the others, which must see the same target as the passes do.
    llvm::FunctionAnalysisManager analyses;
    analyses.registerPass([] {
        return llvm::TargetIRAnalysis([](const llvm::Function &function) {
            return llvm::TargetTransformInfo(std::make_unique<SpirTarget>(function.getDataLayout()));
        });
    });
    llvm::PassBuilder builder;
    builder.registerFunctionAnalyses(analyses);
    return answer(analyses.getResult<llvm::UniformityInfoAnalysis>(owner.function));
}

} // namespace irscope
