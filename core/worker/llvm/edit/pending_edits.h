/// Applies the user's edits of functions, each after the step that it is attached to.
///
/// An edit is applied inside the running pipeline, like a pass. If it invalidates what a loop adaptor or a
/// call-graph walk holds, that adaptor is stopped first and run again afterwards.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/edit/parsed_edit.h"
#include "worker/llvm/pipeline/progress.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

class Recorder;
class RecordingInstrumentation;
class StepWriter;

class PendingEdits {
public:
    /// No pass may have run on the module yet.
    PendingEdits(llvm::Module &module, const std::vector<FunctionEdit> &edits,
                 RecordingInstrumentation &instrumentation, const StepWriter &steps, Recorder *recorder,
                 Channel &channel);
    ~PendingEdits();

    /// Calls `betweenSteps` unless it has been called since the last pass, then notes that the pass starts.
    /// Returns false instead if an edit has stopped the pass's adaptor.
    [[nodiscard]] bool startPass(const PassTag &tag, const llvm::Any &unit);

    /// Returns true if an edit is to be applied after the latest step.
    [[nodiscard]] bool hasDueEdit() const { return !due_.empty(); }
    /// Applies the next due edit as a step. If an adaptor must return first, the step ends in `runAdaptor`.
    /// Invalid text ends the run.
    void applyNext(llvm::ModuleAnalysisManager &analyses);
    /// Returns true if the latest step is an edit that waits for an adaptor to return.
    [[nodiscard]] bool isWaitingForAdaptor() const { return pending_ != nullptr; }

    /// The pipeline's `AdaptorHook`: runs the adaptor, and runs it again after each edit that stopped it.
    llvm::PreservedAnalyses runAdaptor(const llvm::Function *loopsOf,
                                       llvm::function_ref<llvm::PreservedAnalyses()> run);

    /// Sends a warning for each edit whose step never ran.
    void warnAboutUnapplied();
    void dropUnapplied();

    /// Called after a step is complete, before any decision on the next. The due edits must be applied in it.
    std::function<void()> betweenSteps;
    /// The position in the pipeline, tracked only if there are edits. Passes that it bypasses are not steps.
    PipelineProgress progress;

private:
    struct PendingEdit;

    [[nodiscard]] std::optional<Failure> prepare(PendingEdit &edit);
    void complete();
    void leaveOut(const FunctionEdit &edit, const std::string &reason);

    llvm::Module &module_;
    RecordingInstrumentation &instrumentation_;
    const StepWriter &steps_;
    Recorder *recorder_;
    Channel &channel_;
    bool hasEdits_;
    bool isBetweenSteps_ = false;
    InputNames inputNames_;
    std::vector<FunctionEdit> waiting_; ///< Each edit's `after.occurrence` counts down to its step.
    std::vector<FunctionEdit> due_;
    std::unique_ptr<PendingEdit> pending_;
};

} // namespace irscope
