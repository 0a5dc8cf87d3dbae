#include "worker/llvm/record/uniformity.h"

#include "llvm_versions/divergence.h"
#include "llvm_versions/ir.h"
#include "passes/resources/builtins.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// Names the sources of divergence in OpenCL C, before and after its lowering, and in DXIL. LLVM's targets
/// for these name none.
class SpirRules {
public:
    static bool isAlwaysUniform(const llvm::Value &value) {
        const auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
        return call && call->getCalledFunction() && isSameInWave(nameOf(*call->getCalledFunction()));
    }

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

private:
    /// The intrinsics for SPIR-V and DXIL have the same names after their prefixes.
    static llvm::StringRef nameOf(const llvm::Function &callee) {
        llvm::StringRef name = callee.getName();
        if (name.consume_front("llvm.spv.") || name.consume_front("llvm.dx.") || callee.isIntrinsic())
            return name;
        return builtinName(name);
    }

    static bool startsWithAny(llvm::StringRef name, std::initializer_list<const char *> starts) {
        return llvm::any_of(starts, [&](const char *start) { return name.starts_with(start); });
    }

    /// Returns true for votes, reductions and broadcasts.
    static bool isSameInWave(llvm::StringRef name) {
        return (name.consume_front("sub_group_") || name.consume_front("work_group_") ||
                name.consume_front("wave.")) &&
               startsWithAny(name, {"any", "all", "reduce", "broadcast", "ballot", "active.countbits",
                                    "get.lane.count"}) &&
               !name.starts_with("ballot_");
    }

    static bool diverges(const llvm::Function &callee) {
        const llvm::StringRef name = nameOf(callee);
        if (startsWithAny(name, {"get_group_id", "get_num_groups", "get_global_size", "get_local_size",
                                 "get_enqueued_local_size", "get_global_offset", "get_work_dim", "group.id",
                                 "num.workgroups", "resource.handle", "resource.getpointer", "resource.load",
                                 "__spirv_SpecConstant", "dx.op.groupId", "dx.op.createHandle",
                                 "dx.op.annotateHandle", "dx.op.cbufferLoad"}))
            return false;
        return startsWithAny(name, {"get_", "sub_group_", "work_group_", "__spirv_", "thread.id",
                                    "flattened.", "wave.", "subgroup.", "dx.op.threadId", "dx.op.flattened",
                                    "dx.op.loadInput"}) ||
               !callee.isDeclaration() || !callee.doesNotAccessMemory();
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
    const llvm::Triple triple = versions::tripleOf(module);
    std::string error;
    if (const llvm::Target *target =
            versions::isGpu(triple) ? llvm::TargetRegistry::lookupTarget(versions::asArgument(triple), error)
                                    : nullptr)
        machine_.reset(target->createTargetMachine(versions::asArgument(triple), "", "", {}, std::nullopt));
}

Uniformity::~Uniformity() = default;

void Uniformity::analyse(const llvm::Function &function,
                         llvm::function_ref<void(llvm::UniformityInfo &)> use) const {
    const llvm::Triple triple = versions::tripleOf(*function.getParent());
    if ((!machine_ && !versions::isSpirOrSpirv(triple) && !triple.isDXIL()) || !isWellFormed(function))
        return;
    llvm::FunctionAnalysisManager analyses;
    analyses.registerPass([&] {
        return machine_ ? machine_->getTargetIRAnalysis()
                        : llvm::TargetIRAnalysis(versions::DivergentTarget<SpirRules>::infoFor);
    });
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
    analyses.registerPass([] { return llvm::CycleAnalysis(); });
    analyses.registerPass([] { return llvm::UniformityInfoAnalysis(); });
    use(analyses.getResult<llvm::UniformityInfoAnalysis>(const_cast<llvm::Function &>(function)));
}

} // namespace irscope
