/// The user's edits of functions, each waiting for the step that it follows.
///
/// An edit is made inside the running pipeline, like a pass. Only if it makes stale what a loop adaptor or a
/// walk of the call graph holds is that adaptor stopped first, and run again afterwards.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/edit/parsed_edit.h"

#include <llvm/IR/PassManager.h>

namespace irscope {

class Recorder;
class Stepper;

class PendingEdits {
public:
    /// The module must still be the input.
    PendingEdits(llvm::Module &module, const std::vector<FunctionEdit> &edits, Stepper &instrumentation,
                 Recorder *recorder, Channel &channel);
    ~PendingEdits();

    /// Whether one follows the latest step.
    [[nodiscard]] bool hasDueEdit() const { return !due_.empty(); }
    /// Makes a step of it. If an adaptor must return first, the step ends in `runAdaptor`. Text that is not
    /// valid ends the run.
    void applyNext(llvm::ModuleAnalysisManager &analyses);
    /// Whether the latest step is an edit that waits for an adaptor to return.
    [[nodiscard]] bool isOnePending() const { return pending_ != nullptr; }

    /// The pipeline's `AdaptorHook`.
    llvm::PreservedAnalyses runAdaptor(const llvm::Function *loopsOf,
                                       llvm::function_ref<llvm::PreservedAnalyses()> run);

    /// Of those whose step has not come.
    void warnAboutUnapplied();
    void dropUnapplied();

private:
    struct PendingEdit;

    [[nodiscard]] std::optional<Failure> prepare(PendingEdit &edit);
    void complete();
    void leaveOut(const FunctionEdit &edit, const std::string &reason);

    llvm::Module &module_;
    Stepper &instrumentation_;
    Recorder *recorder_;
    Channel &channel_;
    InputNames inputNames_;
    std::vector<FunctionEdit> waiting_; ///< Their occurrences count down.
    std::vector<FunctionEdit> due_;
    std::unique_ptr<PendingEdit> pending_;
};

} // namespace irscope
