/// A pass plugin whose passes misbehave, each in one way.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace {

struct Fault : llvm::PassInfoMixin<Fault> {
    explicit Fault(void (*act)(llvm::Function &)) : act(act) {}

    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &) const {
        act(function);
        return llvm::PreservedAnalyses::all();
    }

    void (*act)(llvm::Function &);
};

const llvm::StringMap<void (*)(llvm::Function &)> &faults() {
    static const llvm::StringMap<void (*)(llvm::Function &)> all = {
        {"hang", +[](llvm::Function &) { pause(); }},
        {"segfault", +[](llvm::Function &) { raise(SIGSEGV); }},
        {"quit", +[](llvm::Function &) { _exit(0); }},
        {"devour", +[](llvm::Function &) {
             for (std::vector<std::string> meals;;)
                 meals.emplace_back(std::size_t{1} << 24, 'x');
         }},
        {"chatter", +[](llvm::Function &function) {
             llvm::outs() << "out " << function.getName() << '\n';
             std::puts("stdio");
             llvm::errs() << "err\n";
         }},
        // These change the IR, and claim not to have.
        {"rename", +[](llvm::Function &function) { function.front().front().setName("renamed"); }},
        {"meddle", +[](llvm::Function &function) { function.getParent()->begin()->front().front().dropPoisonGeneratingFlags(); }},
        {"corrupt", +[](llvm::Function &function) { function.front().front().moveAfter(&function.front().back()); }},
    };
    return all;
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "faulty", "1", [](llvm::PassBuilder &builder) {
                builder.registerPipelineParsingCallback(
                    [](llvm::StringRef name, llvm::FunctionPassManager &passes, llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
                        if (faults().contains(name))
                            passes.addPass(Fault(faults().at(name)));
                        return faults().contains(name);
                    });
            }};
}
