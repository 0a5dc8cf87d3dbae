#include "worker/llvm/record/uniformity.h"

#include "passes/resources/builtins.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// Names the sources of divergence in OpenCL C, before and after its lowering, and in DXIL. LLVM's targets
/// for these name none.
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
        if (callee.isIntrinsic() && !name.starts_with("llvm.spv.") && !name.starts_with("llvm.dx."))
            return !callee.doesNotAccessMemory();
        for (const char *shared :
             {"get_group_id", "get_num_groups", "get_global_size", "get_local_size",
              "get_enqueued_local_size", "get_global_offset", "get_work_dim", "llvm.spv.group.id",
              "llvm.spv.num.workgroups", "llvm.spv.resource.", "__spirv_SpecConstant", "llvm.dx.group.id",
              "llvm.dx.resource.", "dx.op.groupId", "dx.op.createHandle", "dx.op.annotateHandle",
              "dx.op.cbufferLoad"})
            if (name.starts_with(shared))
                return false;
        for (const char *own : {"get_", "sub_group_", "work_group_", "llvm.spv.", "__spirv_", "llvm.dx.",
                                "dx.op.threadId", "dx.op.flattened", "dx.op.loadInput"})
            if (name.starts_with(own))
                return true;
        return !callee.isDeclaration() || !callee.doesNotAccessMemory();
    }
};

/// A faulty pass can leave anything behind.
bool isWellFormed(const llvm::Function &function) {
    return !function.empty() &&
           llvm::all_of(function, [](const llvm::BasicBlock &block) { return block.getTerminator(); }) &&
           llvm::all_of(llvm::instructions(function), [&](const llvm::Instruction &instruction) {
               return llvm::all_of(instruction.operand_values(), [&](const llvm::Value *operand) {
                   const auto *block = llvm::dyn_cast_or_null<llvm::BasicBlock>(operand);
                   return operand && (!block || block->getParent() == &function);
               });
           });
}

} // namespace

Uniformity::Uniformity(const llvm::Module &module) {
    const llvm::Triple &triple = module.getTargetTriple();
    std::string error;
    if (const llvm::Target *target = triple.isNVPTX() || triple.isAMDGPU()
                                         ? llvm::TargetRegistry::lookupTarget(triple, error)
                                         : nullptr)
        machine_.reset(target->createTargetMachine(triple, "", "", {}, std::nullopt));
}

Uniformity::~Uniformity() = default;

void Uniformity::analyse(const llvm::Function &function,
                         llvm::function_ref<void(llvm::UniformityInfo &)> use) const {
    const llvm::Triple &triple = function.getParent()->getTargetTriple();
    if ((!machine_ && !triple.isSPIROrSPIRV() && !triple.isDXIL()) || !isWellFormed(function))
        return;
    llvm::FunctionAnalysisManager analyses;
    analyses.registerPass([&] {
        return machine_
                   ? machine_->getTargetIRAnalysis()
                   : llvm::TargetIRAnalysis([](const llvm::Function &own) {
                         return llvm::TargetTransformInfo(std::make_unique<SpirTarget>(own.getDataLayout()));
                     });
    });
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
    analyses.registerPass([] { return llvm::CycleAnalysis(); });
    analyses.registerPass([] { return llvm::UniformityInfoAnalysis(); });
    use(analyses.getResult<llvm::UniformityInfoAnalysis>(const_cast<llvm::Function &>(function)));
}

} // namespace irscope
