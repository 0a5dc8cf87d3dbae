/// Runs a request on one module inside a compiler: its pipeline, and then its code generator.
#pragma once

#include "worker/compiler/handover.h"
#include "worker/llvm/pipeline/optimiser.h"
#include "worker/llvm/pipeline/pass_runner.h"

namespace llvm {
class TargetLibraryInfoImpl;
class TargetMachine;
namespace legacy {
class PassManager;
}
} // namespace llvm

namespace irscope {

class BackEnd;

/// Member functions end the process once the request is answered, unless the compiler must continue.
class Session {
public:
    /// Call this just before the compiler's pipeline runs.
    Session(Handover &handover, const HandoverFolder &folder, llvm::Module &module,
            llvm::PassBuilder &builder, llvm::ModuleAnalysisManager &analyses);

    /// Runs the passes that clang or rustc has built, as the tree orders them.
    void runPipeline(llvm::ModulePassManager &passes);
    /// Runs a copy of the passes that a statically linked compiler has just begun to run, and its code
    /// generator.
    [[noreturn]] void replacePipeline();
    /// Follows the passes that lld is about to run itself, through `callbacks`.
    void followPipeline(llvm::PassInstrumentationCallbacks &callbacks, bool isThin);
    /// Call this when the passes of `followPipeline` have ended.
    void finishPipeline();

    /// Returns true if the next code to be generated from this module is the session's.
    [[nodiscard]] bool awaitsCode(const llvm::Module &module) const;
    /// Runs the code generator that the compiler has built. Returns false if `passes` are no code generator.
    [[nodiscard]] bool generateCode(llvm::legacy::PassManager &passes);

private:
    void takeDiagnostics();
    void returnToCompiler();
    [[nodiscard]] std::vector<BuiltPass> build(std::vector<BuiltPass> compilers);
    [[nodiscard]] std::optional<Failure> addMachineStage();
    [[nodiscard]] Result<std::unique_ptr<BackEnd>> makeBackEnd(llvm::TargetMachine &machine,
                                                               const llvm::TargetLibraryInfoImpl &library,
                                                               llvm::CodeGenFileType type) const;
    void generate(BackEnd &backEnd);
    [[noreturn]] void generateInMemory(llvm::TargetMachine &machine,
                                       const llvm::TargetLibraryInfoImpl &library);
    [[nodiscard]] record::Exported exportModule();
    [[noreturn]] void exportAndExit();

    Handover &handover_;
    RunRequest &request_ = handover_.request;
    const HandoverFolder &folder_;
    Channel channel_{handover_.position};
    llvm::Module &module_;
    std::string identifier_;
    llvm::PassBuilder &builder_;
    llvm::TargetMachine *machine_;
    const bool isLinker_ = handover_.isLinker;
    bool isPlugin_ = isLinker_;
    std::unique_ptr<llvm::DiagnosticHandler> compilersHandler_;
    /// The handlers of earlier stages, which their instrumentation still refers to.
    std::vector<std::unique_ptr<llvm::DiagnosticHandler>> ownHandlers_;
    Diagnostics *diagnostics_ = nullptr;
    llvm::OptPassGate noGate_;
    std::optional<Optimiser> optimiser_;
    Tables tables_{channel_};
    StepWriter steps_{tables_};
    std::optional<PassRunner> runner_;
    PassLayout layout_;
    bool awaitsCode_ = false;
};

} // namespace irscope
