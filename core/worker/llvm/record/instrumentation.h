/// Watches a pipeline run: announces each step, decides whether it is skipped, and has its changes recorded.
#pragma once

#include "worker/common/tables.h"
#include "worker/llvm/pipeline/pass_gate.h"
#include "worker/llvm/pipeline/progress.h"
#include "worker/llvm/record/scope.h"

#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/ValueHandle.h>

#include <chrono>
#include <functional>

namespace llvm {
class Loop;
}

namespace irscope {

class Diagnostics;
class Recorder;

class Stepper {
public:
    /// Without a recorder, steps are still announced, so that a death can be blamed on one.
    Stepper(llvm::Module &module, const Settings &settings, const PassTags &tags, Tables &tables,
            Diagnostics &diagnostics, Recorder *recorder);

    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks);
    [[nodiscard]] StepIndex latest() const { return latest_; }

    /// Whether the pass is to do nothing here, and be no step.
    [[nodiscard]] bool shouldBypass(const PassTag &tag, const llvm::Any &unit) const;
    /// For a run that goes on from a checkpoint: the skips still to come, and the passes to leave out.
    void resume(std::vector<StepKey> skips, std::vector<NodeId> unticked);

    /// Start and end the step of the user's edit of a function. No pass may run in between.
    void beginEdit(const llvm::Function &function);
    void endEdit();
    /// The running SCC pass has left this function for LLVM to erase at the end of the call-graph walk.
    void markDead(llvm::Function &function);
    /// Makes the module what the trace says it is. The walk must not go on afterwards.
    void eraseDeadFunctions();
    /// Records what is left to record once the passes have run.
    void finish();

    /// Called once between two steps, when all that belongs to the `latest` has happened and nothing has been
    /// decided about the next.
    std::function<void()> betweenSteps;
    /// Called when the `latest` step has left invalid IR, just before that ends the run.
    std::function<void()> leftInvalid = [] {};
    /// Called when a pass's step has been recorded and sent.
    std::function<void()> stepEnded;
    /// Told of each pass's step as it starts.
    std::function<void(const PassTag &, const Unit &)> stepStarted;
    /// Kept only where there are edits. The passes that it bypasses are not steps.
    PipelineProgress progress;
    PassGate passGate;

private:
    [[nodiscard]] const PassTag *tagOf(llvm::StringRef className) const;
    bool mayRun(llvm::StringRef className, const llvm::Any &unit);
    /// Gives false if an edit has stopped the pass's adaptor.
    bool beforePass(const PassTag &tag, const Unit &unit);
    /// Gives false for a step that is passed over.
    bool begin(llvm::StringRef className, const llvm::Any &unit);
    void announce(NodeId node, const std::string &pass, const Unit &unit, RunReason runReason);
    /// A skipped step has no scope. `loop` is needed for `Scope::Loop`.
    void end(std::optional<Scope> scope, const llvm::Loop *loop = nullptr);
    void after(llvm::StringRef className, const llvm::PreservedAnalyses &preserved, const llvm::Any &unit);

    llvm::Module &module_;
    const PassTags &tags_;
    Tables &tables_;
    Diagnostics &diagnostics_;
    Recorder *recorder_;
    std::vector<StepKey> skips_; ///< Their occurrences count down.
    std::vector<NodeId> disabledPasses_;
    bool verifyEach_;
    bool hasEdits_;

    StepIndex latest_ = StepIndex::Input;
    bool inStep_ = false;
    bool beforePassCalled_ = false; ///< `betweenSteps` has been called since the last pass.
    RunReason runReason_ =
        RunReason::Required; ///< Of the pass that is about to start. LLVM asks only about optional ones.
    std::uint32_t bisectNumber_ = 0; ///< Of the same pass.
    Level level_ = Level::Module;
    llvm::SmallVector<llvm::WeakVH, 2> functions_;
    std::vector<llvm::WeakVH> deadFunctions_;
    std::chrono::steady_clock::time_point started_;
};

} // namespace irscope
