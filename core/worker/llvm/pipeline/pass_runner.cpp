#include "worker/llvm/pipeline/pass_runner.h"

#include "pipeline/edit.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/codegen/step_costs.h"
#include "worker/llvm/pipeline/export_ir.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/verifying.h"

namespace irscope {
namespace {

std::unique_ptr<Recorder> recordInput(const llvm::Module &module, const RunRequest &request, Channel &channel,
                                      Tables &tables) {
    if (request.exportFormat != ExportFormat::None)
        return nullptr;
    channel.sendPhase("recording " + request.input.name, true);
    return std::make_unique<Recorder>(module, tables);
}

} // namespace

PassRunner::PassRunner(llvm::Module &module, RunRequest &request, Channel &channel, StepWriter &steps,
                       Diagnostics &diagnostics, const llvm::OptPassGate &gate)
    : module_(module), request_(request), channel_(channel), steps_(steps),
      recorder_(recordInput(module, request, channel, steps.tables())),
      skipping_(module.getContext(), tracker_, steps_, gate),
      recording_(module, tracker_, steps_, diagnostics, recorder_.get()) {
    if (recorder_)
        diagnostics.recordRemarks(*recorder_, request.wantsAllRemarks);
    steps_.setSkips(request.settings.skips);
    // The export step can be reached inside `startPass`, and then this pass is bypassed too.
    tracker_.admit = [this](const PassTag &tag, const llvm::Any &unit) {
        return !shouldBypass(tag, unit) && edits_.startPass(tag, unit) &&
               !bypassedNodes_.contains(number(tag.node));
    };
    edits_.betweenSteps = [this] { betweenSteps(); };
    if (request.checkpointMilliseconds != 0) {
        checkpoints_.emplace(channel_, std::chrono::milliseconds(request.checkpointMilliseconds));
        recording_.stepEnded = [this] { leaveCheckpoint(); };
    }
    if (request.settings.verifyEach)
        verifyEachStep(recording_, module, [this](const Failure &failure) {
            if (request_.exportStep == lastStep || request_.exportStep == steps_.latest())
                sendInvalidModule(module_, request_, channel_);
            channel_.finish(failure);
        });
}

llvm::ModulePassManager PassRunner::assemble(std::vector<BuiltPass> passes, PassLayout &layout) {
    return irscope::assemble(std::move(passes), layout, passCount_,
                             {std::bind_front(&PassRunner::shouldBypass, this),
                              std::bind_front(&PendingEdits::runAdaptor, &edits_),
                              std::bind_front(&PipelineProgress::beginRound, &edits_.progress),
                              std::bind_front(&PassRunner::markDead, this)});
}

void PassRunner::registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks) {
    tracker_.registerCallbacks(callbacks);
    skipping_.registerCallbacks(callbacks);
    recording_.registerCallbacks(callbacks);
}

void PassRunner::skipInPlaceOfBypassing(llvm::PassInstrumentationCallbacks &callbacks) {
    const Pipeline &pipeline = request_.settings.pipeline;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (!node.required && !willRun(pipeline, node.id))
            bypassedNodes_.insert(number(node.id));
    });
    callbacks.registerShouldRunOptionalPassCallback(
        [this](auto &&...) { return !tracker_.current().isBypassed; });
}

void PassRunner::startPipeline(PassLayout &layout, llvm::ModuleAnalysisManager &analyses) {
    analyses_ = &analyses;
    tracker_.startPipeline(layout, request_.settings.pipeline.lastId);
}

void PassRunner::finishPipelines() {
    while (edits_.hasDueEdit()) {
        exportIfWanted();
        if (edits_.hasDueEdit())
            edits_.applyNext(*analyses_);
    }
    edits_.warnAboutUnapplied();
}

void PassRunner::eraseDeadFunctions() {
    for (llvm::Value *function : std::exchange(deadFunctions_, {}))
        if (function)
            llvm::cast<llvm::Function>(function)->eraseFromParent();
}

void PassRunner::bypassRemainingPasses() {
    edits_.dropUnapplied();
    forEachNode(request_.settings.pipeline.passes, [&](const PassNode &node) {
        if (!node.required)
            bypassedNodes_.insert(number(node.id));
    });
}

bool PassRunner::shouldBypass(const PassTag &tag, const llvm::Any &unit) const {
    return bypassedNodes_.contains(number(tag.node)) || edits_.progress.bypasses(tag, unit);
}

void PassRunner::markDead(llvm::Function &function) {
    deadFunctions_.emplace_back(&function);
    if (recorder_)
        recorder_->markDead(function);
}

void PassRunner::leaveCheckpoint() {
    if (std::optional<ResumeRequest> resumeRequest = checkpoints_->forkIfDue()) {
        bypassedNodes_.clear();
        for (const NodeId node : resumeRequest->disabledPasses) {
            setEnabled(request_.settings.pipeline, node, false);
            bypassedNodes_.insert(number(node));
        }
        steps_.setSkips(std::move(resumeRequest->remainingSkips));
    }
}

void PassRunner::betweenSteps() {
    exportIfWanted();
    while (edits_.hasDueEdit()) {
        edits_.applyNext(*analyses_);
        if (edits_.isWaitingForAdaptor())
            return;
        exportIfWanted();
    }
}

void PassRunner::exportIfWanted() {
    if (std::erase(request_.measuredSteps, steps_.latest()) > 0)
        sendCostsOfStep(module_, steps_.latest(), request_, channel_, [this] {
            eraseDeadFunctions();
            return makeBackEnd();
        });
    if (steps_.latest() == request_.exportStep)
        exportStepReached();
}

} // namespace irscope
