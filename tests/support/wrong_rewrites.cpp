/// A pass plugin that puts one wrong rewrite, named by -wrong-rewrite, into the default pipelines. It
/// rewrites the function of that name.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

namespace {

using namespace llvm;
using namespace PatternMatch;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): LLVM's options register themselves as globals
cl::opt<std::string> chosen("wrong-rewrite");

bool replace(Instruction &old, Value *now) {
    old.replaceAllUsesWith(now);
    old.eraseFromParent();
    return true;
}

bool rewrite(StringRef name, Instruction &instruction) {
    IRBuilder<> code(&instruction);
    Value *x = nullptr;
    Value *y = nullptr;
    const APInt *constant = nullptr;
    if (name == "wrong_nsw" && instruction.getOpcode() == Instruction::Add &&
        !instruction.hasNoSignedWrap()) {
        instruction.setHasNoSignedWrap();
        return true;
    }
    if (name == "division_to_shift" && match(&instruction, m_SDiv(m_Value(x), m_Power2(constant))))
        return replace(instruction, code.CreateAShr(x, constant->logBase2()));
    if ((name == "dropped_store" && isa<StoreInst>(instruction)) ||
        (name == "dropped_call" && isa<CallInst>(instruction))) {
        instruction.eraseFromParent();
        return true;
    }
    if (name == "hoisted_load" && isa<LoadInst>(instruction) &&
        isa_and_nonnull<StoreInst>(instruction.getPrevNode())) {
        instruction.moveBefore(instruction.getPrevNode()->getIterator());
        return true;
    }
    if (name == "off_by_one" && isa<ICmpInst>(instruction) &&
        cast<ICmpInst>(instruction).isStrictPredicate()) {
        cast<ICmpInst>(instruction).setPredicate(cast<ICmpInst>(instruction).getNonStrictPredicate());
        return true;
    }
    if (name == "swapped_operands" && match(&instruction, m_Sub(m_Value(x), m_Value(y))))
        return replace(instruction, code.CreateSub(y, x));
    if (name == "lost_sign" && match(&instruction, m_SExt(m_Value(x))))
        return replace(instruction, code.CreateZExt(x, instruction.getType()));
    if (name == "negative_zero" && match(&instruction, m_FAdd(m_Value(x), m_PosZeroFP())))
        return replace(instruction, x);
    if (name == "remainder_to_mask" && match(&instruction, m_URem(m_Value(x), m_APInt(constant))))
        return replace(instruction, code.CreateAnd(x, *constant - 1));
    return false;
}

struct WrongRewrite : PassInfoMixin<WrongRewrite> {
    PreservedAnalyses run(Function &function, FunctionAnalysisManager &) const {
        if (function.getName() == chosen)
            for (Instruction &instruction : instructions(function))
                if (rewrite(chosen, instruction))
                    return PreservedAnalyses::none();
        return PreservedAnalyses::all();
    }

    void printPipeline(raw_ostream &out, function_ref<StringRef(StringRef)>) const { out << "wrong"; }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "wrong", "1", [](PassBuilder &builder) {
                builder.registerPipelineParsingCallback(
                    [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
                        if (name == "wrong")
                            passes.addPass(WrongRewrite());
                        return name == "wrong";
                    });
                builder.registerScalarOptimizerLateEPCallback(
                    [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(WrongRewrite()); });
            }};
}
