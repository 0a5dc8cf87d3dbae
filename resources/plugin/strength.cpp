/// An example of a pass plugin: `strength` turns a multiplication by a power of two into a shift.
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {

/// Something cheaper that equals `x * factor`, or null.
Value *cheaperProduct(IRBuilder<> &builder, Value *x, const APInt &factor) {
    if (factor.isPowerOf2())
        return builder.CreateShl(x, factor.logBase2());
    return nullptr;
}

struct Strength : PassInfoMixin<Strength> {
    static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
        using namespace PatternMatch;
        OptimizationRemarkEmitter &remarks = analyses.getResult<OptimizationRemarkEmitterAnalysis>(function);
        bool changed = false;
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            Value *x = nullptr;
            const APInt *factor = nullptr;
            if (!match(&instruction, m_c_Mul(m_Value(x), m_APInt(factor))))
                continue;
            IRBuilder<> builder(&instruction);
            Value *cheaper = cheaperProduct(builder, x, *factor);
            if (!cheaper) {
                remarks.emit(OptimizationRemarkMissed("strength", "Kept", &instruction)
                             << "nothing cheaper is known for this " << ore::NV("Inst", &instruction));
                continue;
            }
            cheaper->takeName(&instruction);
            instruction.replaceAllUsesWith(cheaper);
            instruction.eraseFromParent();
            changed = true;
        }
        return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
    }
};

void offerPasses(PassBuilder &builder) {
    // The name by which a pipeline asks for it...
    builder.registerPipelineParsingCallback(
        [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
            if (name == "strength")
                passes.addPass(Strength());
            return name == "strength";
        });
    // ...and by which it is printed.
    if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks())
        callbacks->addClassToPassName(Strength::name(), "strength");
    // A place in default<O2> and the other presets, early enough that instcombine has not done the job.
    builder.registerPipelineEarlySimplificationEPCallback([](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(createModuleToFunctionPassAdaptor(Strength()));
    });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "strength", "1", offerPasses};
}
