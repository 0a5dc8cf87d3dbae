/// Pass instrumentation callbacks that write a step for each execution of a pass, with the changes it made.
#pragma once

#include "worker/llvm/record/pass_tracker.h"
#include "worker/llvm/record/unit.h"
#include "worker/writer/step_writer.h"

#include <llvm/IR/PassManager.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class Loop;
}

namespace irscope {

class Diagnostics;
class Recorder;

class RecordingInstrumentation {
public:
    /// Without a recorder, the start of each step is still sent, so that a crash can be attributed to a step.
    RecordingInstrumentation(llvm::Module &module, PassTracker &tracker, StepWriter &steps,
                             Diagnostics &diagnostics, Recorder *recorder)
        : module_(module), tracker_(tracker), steps_(steps), diagnostics_(diagnostics), recorder_(recorder) {}

    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks);

    /// These start and end the step for the user's edit of a function. No pass may run in between.
    void beginEdit(const llvm::Function &function);
    void endEdit();

    /// Called just before a step ends, with the functions that remain of its unit. A skipped step has no
    /// scope.
    std::function<void(const Unit &, std::optional<Scope>)> stepRecorded;
    /// Called when the step of a pass that was not skipped has ended.
    std::function<void()> stepEnded;

private:
    [[nodiscard]] bool isFromPlugin(llvm::StringRef className);
    void beginPass(llvm::StringRef className, const llvm::Any &unit);
    void endPass(llvm::StringRef className, const llvm::PreservedAnalyses &preserved, const llvm::Any &unit);
    void begin(StepStart start, const std::string &pass, const Unit &unit);
    /// Records the step's changes and ends it. `Scope::Loop` needs `loop`.
    void end(std::optional<Scope> scope, const llvm::Loop *loop = nullptr);

    llvm::Module &module_;
    PassTracker &tracker_;
    StepWriter &steps_;
    Diagnostics &diagnostics_;
    Recorder *recorder_;
    Level level_ = Level::Module;
    llvm::SmallVector<llvm::WeakVH, 2> functions_;
    llvm::DenseMap<const char *, bool> isInPlugin_; ///< Caches a slow look-up for each class name.
};

} // namespace irscope
