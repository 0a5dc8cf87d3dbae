/// Pass instrumentation callbacks that report each step, decide if it is skipped, and record its changes.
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

class RecordingInstrumentation {
public:
    /// Without a recorder, the start of each step is still sent, so that a crash can be attributed to a step.
    RecordingInstrumentation(llvm::Module &module, const Settings &settings, const PassTags &tags,
                             Tables &tables, Diagnostics &diagnostics, Recorder *recorder);

    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks);
    [[nodiscard]] StepIndex latest() const { return latest_; }

    /// Returns true if the pass must do nothing on this unit, and not count as a step.
    [[nodiscard]] bool shouldBypass(const PassTag &tag, const llvm::Any &unit) const;
    /// Sets the remaining skips and the disabled passes of a run that resumes from a checkpoint.
    void resume(std::vector<StepKey> skips, std::vector<NodeId> disabledPasses);

    /// These start and end the step for the user's edit of a function. No pass may run in between.
    void beginEdit(const llvm::Function &function);
    void endEdit();
    /// Notes that the running SCC pass has left this function for LLVM to erase after the call-graph walk.
    void markDead(llvm::Function &function);
    /// Erases the dead functions, so that the module matches the trace. The call-graph walk must then stop.
    void eraseDeadFunctions();
    /// Records the remaining changes after the last pass.
    void finish();

    /// Called once between two steps: after the `latest` step is complete, before any decision on the next.
    std::function<void()> betweenSteps;
    /// Called when the `latest` step has left invalid IR, just before that ends the run.
    std::function<void()> leftInvalid = [] {};
    /// Called when a pass's step has been recorded and sent.
    std::function<void()> stepEnded;
    /// Called when a pass's step starts.
    std::function<void(const PassTag &, const Unit &)> stepStarted;
    /// The position in the pipeline, tracked only if there are edits. Passes that it bypasses are not steps.
    PipelineProgress progress;
    PassGate passGate;

private:
    [[nodiscard]] const PassTag *tagOf(llvm::StringRef className) const;
    bool mayRun(llvm::StringRef className, const llvm::Any &unit);
    /// Runs the work between two steps, once. Returns false if an edit has stopped the pass's adaptor.
    bool beforePass(const PassTag &tag, const Unit &unit);
    /// Starts a step. Returns false if the pass is bypassed.
    bool begin(llvm::StringRef className, const llvm::Any &unit);
    void announce(NodeId node, const std::string &pass, const Unit &unit, RunReason runReason);
    /// Ends the step and records its changes. A skipped step has no scope. `Scope::Loop` needs `loop`.
    void end(std::optional<Scope> scope, const llvm::Loop *loop = nullptr);
    void after(llvm::StringRef className, const llvm::PreservedAnalyses &preserved, const llvm::Any &unit);

    llvm::Module &module_;
    const PassTags &tags_;
    Tables &tables_;
    Diagnostics &diagnostics_;
    Recorder *recorder_;
    std::vector<StepKey> skips_; ///< The steps to skip. Each `occurrence` counts down to its step.
    std::vector<NodeId> disabledPasses_;
    bool verifyEach_;
    bool hasEdits_;

    StepIndex latest_ = StepIndex::Input;
    bool inStep_ = false;
    bool beforePassCalled_ = false; ///< `betweenSteps` has been called since the last pass.
    /// The run reason and opt-bisect number of the next pass. LLVM asks only about optional passes.
    RunReason runReason_ = RunReason::Required;
    std::uint32_t bisectNumber_ = 0;
    Level level_ = Level::Module;
    llvm::SmallVector<llvm::WeakVH, 2> functions_;
    std::vector<llvm::WeakVH> deadFunctions_;
    std::chrono::steady_clock::time_point started_;
};

} // namespace irscope
