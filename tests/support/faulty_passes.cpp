/// A pass plugin whose passes misbehave, each in one way.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace {

// NOLINTBEGIN(bugprone-throwing-static-initialization): LLVM's options register themselves as globals
llvm::cl::opt<std::string> hidden("faulty-hide", llvm::cl::desc("Put this pass into the default pipelines"));
llvm::cl::opt<bool> nameless("faulty-nameless", llvm::cl::desc("Give it no name that a pipeline could use"));
// NOLINTEND(bugprone-throwing-static-initialization)

struct Fault : llvm::PassInfoMixin<Fault> {
    explicit Fault(void (*act)(llvm::Function &)) : act(act) {}

    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &) const {
        act(function);
        return llvm::PreservedAnalyses::all();
    }

    void (*act)(llvm::Function &);
};

struct HiddenFault : Fault {
    using Fault::Fault;

    void printPipeline(llvm::raw_ostream &out, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
        out << (nameless ? "Nameless" : hidden.c_str());
    }
};

llvm::Instruction *first(llvm::Function &function, unsigned opcode) {
    for (llvm::Instruction &instruction : llvm::instructions(function))
        if (instruction.getOpcode() == opcode)
            return &instruction;
    return nullptr;
}

bool divides(llvm::Function &function) {
    return first(function, llvm::Instruction::UDiv) != nullptr;
}

/// Each value is a crash at an address of its own.
template <int Value>
[[gnu::noinline]] void crash() {
    static int *volatile nowhere = nullptr;
    *nowhere = Value;
}

void miscompile(llvm::Function &function) {
    if (llvm::Instruction *old = first(function, llvm::Instruction::Xor)) {
        old->replaceAllUsesWith(
            llvm::BinaryOperator::CreateOr(old->getOperand(0), old->getOperand(1), "", old->getIterator()));
        old->eraseFromParent();
    }
}

/// The second crash is what a careless reduction of the first ends up with.
void choke(llvm::Function &function) {
    if (divides(function))
        crash<1>();
    if (function.getInstructionCount() == 1)
        crash<2>();
}

/// Swaps the names of the module's first two instructions. The function's symbol table stays as it is.
void swapNames(llvm::Function &function) {
    llvm::Instruction &one = function.getParent()->begin()->front().front();
    llvm::Instruction &other = *one.getNextNode();
    llvm::Instruction *holder = one.clone();
    holder->insertBefore(one.getIterator());
    holder->takeName(&one);
    one.takeName(&other);
    other.takeName(holder);
    holder->eraseFromParent();
}

bool armed = false;

const llvm::StringMap<void (*)(llvm::Function &)> &faults() {
    static const llvm::StringMap<void (*)(llvm::Function &)> all = {
        {"hang", +[](llvm::Function &) { pause(); }},
        {"segfault", +[](llvm::Function &) { raise(SIGSEGV); }},
        {"quit", +[](llvm::Function &) { _exit(0); }},
        {"devour",
         +[](llvm::Function &) {
             for (std::vector<std::string> meals;;)
                 meals.emplace_back(std::size_t{1} << 24, 'x');
         }},
        {"chatter",
         +[](llvm::Function &function) {
             llvm::outs() << "out " << function.getName() << '\n';
             std::puts("stdio");
             llvm::errs() << "err\n";
         }},
        // These change the IR, and claim not to have.
        {"rename", +[](llvm::Function &function) { function.front().front().setName("renamed"); }},
        {"steal-name",
         +[](llvm::Function &function) { function.back().front().takeName(&function.front().front()); }},
        {"meddle",
         +[](llvm::Function &function) {
             function.getParent()->begin()->front().front().dropPoisonGeneratingFlags();
         }},
        {"swap-names", swapNames},
        {"edit-metadata",
         +[](llvm::Function &function) {
             function.getParent()->begin()->back().back().getMetadata("note")->replaceOperandWith(
                 0, llvm::MDString::get(function.getContext(), "edited"));
         }},
        {"rename-type",
         +[](llvm::Function &function) {
             llvm::StructType::getTypeByName(function.getContext(), "pair")->setName("other");
         }},
        {"change-comdat",
         +[](llvm::Function &function) {
             function.getParent()->begin()->getComdat()->setSelectionKind(llvm::Comdat::Largest);
         }},
        {"corrupt",
         +[](llvm::Function &function) { function.front().front().moveAfter(&function.front().back()); }},
        {"miscompile", miscompile},
        // These go wrong only on a function that has a udiv.
        {"choke", choke},
        {"give-up",
         +[](llvm::Function &function) {
             if (divides(function))
                 llvm::report_fatal_error("cannot divide (in " + function.getName() + ")");
         }},
        {"stall",
         +[](llvm::Function &function) {
             if (divides(function))
                 pause();
         }},
        {"hoist-blindly",
         +[](llvm::Function &function) {
             if (llvm::Instruction *division = first(function, llvm::Instruction::UDiv))
                 division->moveBefore(function.front().begin());
         }},
        {"behead",
         +[](llvm::Function &function) {
             if (divides(function))
                 function.front().getTerminator()->eraseFromParent();
         }},
        // These crash for a reason that is not in the IR.
        {"arm", +[](llvm::Function &) { armed = true; }},
        {"detonate",
         +[](llvm::Function &) {
             if (armed)
                 crash<3>();
         }},
        {"spare-opt",
         +[](llvm::Function &) {
             if (!llvm::StringRef(program_invocation_short_name).starts_with("opt"))
                 crash<4>();
         }},
    };
    return all;
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "faulty", "1", [](llvm::PassBuilder &builder) {
                builder.registerPipelineParsingCallback(
                    [](llvm::StringRef name, llvm::FunctionPassManager &passes,
                       llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
                        if (faults().contains(name))
                            passes.addPass(Fault(faults().at(name)));
                        return faults().contains(name);
                    });
                builder.registerScalarOptimizerLateEPCallback(
                    [](llvm::FunctionPassManager &passes, llvm::OptimizationLevel) {
                        if (faults().contains(hidden))
                            passes.addPass(HiddenFault(faults().at(hidden)));
                    });
            }};
}
