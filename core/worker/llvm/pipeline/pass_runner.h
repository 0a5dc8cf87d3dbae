/// Runs LLVM's passes as steps: records, skips, edits and verifies them, leaves checkpoints, and stops for an
/// export. The worker uses it for opt's pipeline, and the recorder inside a compiler for the compiler's.
#pragma once

#include "worker/common/checkpoint_forker.h"
#include "worker/llvm/edit/pending_edits.h"
#include "worker/llvm/pipeline/pass_objects.h"
#include "worker/llvm/record/instrumentation.h"
#include "worker/llvm/record/recorder.h"
#include "worker/llvm/record/skipping.h"

namespace irscope {

class BackEnd;

class PassRunner {
public:
    /// Records the module as the latest step has left it, unless the request is for an export. `diagnostics`
    /// must be the handler of the module's context, and `gate` is as for SkippingInstrumentation.
    PassRunner(llvm::Module &module, RunRequest &request, Channel &channel, StepWriter &steps,
               Diagnostics &diagnostics, const llvm::OptPassGate &gate);

    /// Builds a pass manager whose passes this runner can bypass, and lists them in `layout`.
    [[nodiscard]] llvm::ModulePassManager assemble(std::vector<BuiltPass> passes, PassLayout &layout);
    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks);
    /// For a pass manager that someone else has built: skips the optional passes that would be bypassed.
    void skipInPlaceOfBypassing(llvm::PassInstrumentationCallbacks &callbacks);
    /// Call this just before the passes of `layout` run.
    void startPipeline(PassLayout &layout, llvm::ModuleAnalysisManager &analyses);
    /// Call this when the last pipeline has ended. It applies the edits that follow the last step.
    void finishPipelines();

    /// Removes the functions that LLVM would erase at the end of its call-graph walk, as the trace has done.
    /// The running pipeline must not go on afterwards.
    void eraseDeadFunctions();
    void dropUnappliedEdits() { edits_.dropUnapplied(); }
    /// Lets the pipeline run to its end without any further pass, except those that the tree requires.
    void bypassRemainingPasses();
    void stopBisecting() { skipping_.stopBisecting(); }

    [[nodiscard]] StepWriter &steps() { return steps_; }
    /// Returns null for an export.
    [[nodiscard]] Recorder *recorder() { return recorder_.get(); }

    /// Called between two steps if the first is the one to export, perhaps more than once.
    std::function<void()> exportStepReached;
    /// Returns a code generator that writes assembly. Called in a forked process, for a measured step.
    std::function<Result<std::unique_ptr<BackEnd>>()> makeBackEnd;

private:
    /// Returns true if the pass must do nothing on this unit, and not count as a step.
    [[nodiscard]] bool shouldBypass(const PassTag &tag, const llvm::Any &unit) const;
    void markDead(llvm::Function &function);
    void leaveCheckpoint();
    void betweenSteps();
    void exportIfWanted();

    llvm::Module &module_;
    RunRequest &request_;
    Channel &channel_;
    StepWriter &steps_;
    std::unique_ptr<Recorder> recorder_;
    PassTracker tracker_;
    SkippingInstrumentation skipping_;
    RecordingInstrumentation recording_;
    PendingEdits edits_{module_, request_.settings.edits, recording_, steps_, recorder_.get(), channel_};
    llvm::DenseSet<std::uint32_t> bypassedNodes_; ///< Passes that are in a pass manager but must not run.
    std::vector<llvm::WeakVH> deadFunctions_;
    std::optional<CheckpointForker> checkpoints_;
    llvm::ModuleAnalysisManager *analyses_ = nullptr;
    std::uint32_t passCount_ = 0;
};

} // namespace irscope
