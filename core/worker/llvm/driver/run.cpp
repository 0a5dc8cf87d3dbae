#include "worker/llvm/driver/run.h"

#include "pipeline/edit.h"
#include "worker/common/checkpoint_forker.h"
#include "worker/llvm/codegen/stage.h"
#include "worker/llvm/driver/compile.h"
#include "worker/llvm/driver/finish_run.h"
#include "worker/llvm/driver/isolate.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/driver/options.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/edit/pending_edits.h"
#include "worker/llvm/pipeline/build_pipeline.h"
#include "worker/llvm/pipeline/plugins.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/instrumentation.h"
#include "worker/llvm/record/recorder.h"
#include "worker/llvm/record/skipping.h"
#include "worker/llvm/record/verifying.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/Signals.h>
#include <llvm/Transforms/IPO/WholeProgramDevirt.h>

namespace irscope {
namespace {

/// Makes a fatal error or a failed allocation end the run with its message, and a crash print its stack.
void installFatalErrorHandlers(Channel &channel) {
    llvm::install_fatal_error_handler(
        [](void *to, const char *reason, bool) {
            static_cast<Channel *>(to)->finish(
                Failure{llvm::StringRef(reason).rtrim().str(), Failure::Kind::CompilerCrash});
        },
        &channel);
    llvm::outs().SetUnbuffered();
    // The symboliser takes seconds on LLVM's library; the names of exported functions come without it.
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/0);
    llvm::sys::PrintStackTraceOnErrorSignal("irscope-worker");
}

std::unique_ptr<llvm::Module> prepare(RunRequest &request, llvm::LLVMContext &context, Channel &channel) {
    Input &input = request.input;
    const Settings &settings = request.settings;
    const std::string triple =
        channel.require(tripleFor(settings.target.isVulkan() ? Target() : settings.target));
    if (input.isSource() && !optOptions().triple.empty())
        channel.finish(Failure{input.name + ": -mtriple only renames the target of IR that is already made. "
                                            "To compile source for a target, use --target"});
    if (input.isSource()) {
        channel.sendPhase("compiling " + input.name, true);
        input.bytes = channel.require(compile(input, settings));
        channel.send(record::Compiled{input.bytes});
    }
    if (wantsMachineCode(settings))
        if (const std::optional<Failure> refusal = checkProcessor(llvm::Triple(triple), settings))
            channel.finish(*refusal);
    channel.sendPhase("reading " + input.name, true);
    if (!settings.isolation.function.empty()) {
        input.bytes =
            channel.require(isolate(input.name, std::move(input.bytes), settings.isolation.function, triple));
        channel.send(record::Compiled{input.bytes});
    }
    std::unique_ptr<llvm::Module> module =
        channel.require(loadModule(input.name, std::move(input.bytes), context, triple));
    if (!triple.empty())
        if (std::string warning = retarget(*module, llvm::Triple(triple)); !warning.empty())
            channel.send(record::Warning{std::move(warning)});
    // This does nothing without -whole-program-visibility.
    llvm::updateVCallVisibilityInModule(*module, /*WholeProgramVisibilityEnabledInLTO=*/false, {},
                                        /*ValidateAllVtablesHaveTypeInfos=*/false,
                                        [](llvm::StringRef) { return true; });
    applyCpu(*module);
    if (settings.stripOptnone)
        stripOptnone(*module);
    return module;
}

void warnAboutUnusedOptions(const RunRequest &request, Channel &channel) {
    const Settings &settings = request.settings;
    if (!settings.spirvPasses.empty() && !settings.target.isGpu())
        channel.send(record::Warning{"--spirv-passes changes nothing without --target opencl or vulkan"});
    if (!request.exportKernel.empty() && !settings.target.isVulkan())
        channel.send(record::Warning{
            "--kernel changes nothing without --target vulkan: all kernels share one module"});
}

/// Removes the passes of the lowering stage from the end of `passes`, and returns them.
std::vector<BuiltPass> takeLowering(std::vector<BuiltPass> &passes, const Pipeline &pipeline) {
    const auto first = std::ranges::find(
        passes, Stage::Lower, [&](const BuiltPass &pass) { return findNode(pipeline, pass.node)->stage; });
    std::vector<BuiltPass> lowering(std::move_iterator(first), std::move_iterator(passes.end()));
    passes.erase(first, passes.end());
    return lowering;
}

/// Runs LLVM's passes on the module, and then the remaining stages.
///
/// A pass manager cannot be stopped. So after the step of an export, the rest of the run happens inside
/// `betweenSteps`, with analyses of its own, and the interrupted pipeline never gets control back.
class PipelineRunner {
public:
    PipelineRunner(llvm::Module &module, RunRequest &request, Channel &channel, Tables &tables,
                   Diagnostics &diagnostics, Recorder *recorder)
        : module_(module), request_(request), channel_(channel), recorder_(recorder), steps_(tables),
          recording_(module, tracker_, steps_, diagnostics, recorder) {
        steps_.setSkips(request.settings.skips);
        tracker_.admit = [this](const PassTag &tag, const llvm::Any &unit) {
            return !shouldBypass(tag, unit) && edits_.startPass(tag, unit);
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

    [[noreturn]] void run() {
        channel_.sendPhase("building the pipeline", true);
        Optimiser optimiser(module_);
        std::vector<BuiltPass> built = channel_.require(
            buildPipeline(request_.settings, std::exchange(request_.disabled, {}), optimiser, channel_));
        std::vector<BuiltPass> loweringPasses = takeLowering(built, request_.settings.pipeline);
        const PipelineHooks hooks{std::bind_front(&PipelineRunner::shouldBypass, this),
                                  std::bind_front(&PendingEdits::runAdaptor, &edits_),
                                  std::bind_front(&PipelineProgress::beginRound, &edits_.progress),
                                  std::bind_front(&PipelineRunner::markDead, this)};
        PassLayout layout;
        std::uint32_t passCount = 0;
        llvm::ModulePassManager optimising = assemble(std::move(built), layout, passCount, hooks);
        llvm::ModulePassManager lowering =
            assemble(std::move(loweringPasses), loweringLayout_, passCount, hooks);
        analyses_ = &optimiser.analyses();
        lowering_ = &lowering;
        warnAboutUnusedOptions(request_, channel_);
        registerCallbacks(optimiser.callbacks());
        channel_.sendPhase("running passes");
        tracker_.startPipeline(layout);
        optimiser.run(optimising);
        lowerAndFinish(optimiser);
    }

private:
    void registerCallbacks(llvm::PassInstrumentationCallbacks &callbacks) {
        tracker_.registerCallbacks(callbacks);
        skipping_.registerCallbacks(callbacks);
        recording_.registerCallbacks(callbacks);
    }

    /// Returns true if the pass must do nothing on this unit, and not count as a step.
    [[nodiscard]] bool shouldBypass(const PassTag &tag, const llvm::Any &unit) const {
        return llvm::is_contained(disabledPasses_, tag.node) || edits_.progress.bypasses(tag, unit);
    }

    void markDead(llvm::Function &function) {
        deadFunctions_.emplace_back(&function);
        if (recorder_)
            recorder_->markDead(function);
    }

    [[noreturn]] void lowerAndFinish(Optimiser &optimiser) {
        isLowering_ = true;
        skipping_.stopBisecting();
        tracker_.startPipeline(loweringLayout_);
        optimiser.run(*lowering_);
        while (edits_.hasDueEdit()) {
            exportIfWanted();
            edits_.applyNext(*analyses_);
        }
        edits_.warnAboutUnapplied();
        runRemainingStagesAndExit(module_, request_, channel_, steps_, recorder_);
    }

    void leaveCheckpoint() {
        if (std::optional<ResumeRequest> resumeRequest = checkpoints_->forkIfDue()) {
            for (const NodeId node : resumeRequest->disabledPasses)
                setEnabled(request_.settings.pipeline, node, false);
            steps_.setSkips(std::move(resumeRequest->remainingSkips));
            disabledPasses_ = std::move(resumeRequest->disabledPasses);
        }
    }

    void betweenSteps() {
        exportIfWanted();
        while (edits_.hasDueEdit()) {
            edits_.applyNext(*analyses_);
            if (edits_.isWaitingForAdaptor())
                return;
            exportIfWanted();
        }
    }

    void exportIfWanted() {
        if (steps_.latest() != request_.exportStep)
            return;
        // The lowering goes on to its end. LLVM then erases the dead functions of a call-graph walk itself.
        if (isLowering_ && !exportsUnlowered(request_))
            return;
        // The module must match the trace, in which these functions are already removed.
        for (llvm::Value *function : std::exchange(deadFunctions_, {}))
            if (function)
                llvm::cast<llvm::Function>(function)->eraseFromParent();
        if (exportsUnlowered(request_))
            emitAndExit(module_, request_, channel_);
        requireValid(module_, channel_);
        edits_.dropUnapplied();
        Optimiser newOptimiser(module_);
        registerCallbacks(newOptimiser.callbacks());
        lowerAndFinish(newOptimiser);
    }

    llvm::Module &module_;
    RunRequest &request_;
    Channel &channel_;
    Recorder *recorder_;
    StepWriter steps_;
    PassTracker tracker_;
    SkippingInstrumentation skipping_{module_.getContext(), tracker_, steps_};
    RecordingInstrumentation recording_;
    PendingEdits edits_{module_, request_.settings.edits, recording_, steps_, recorder_, channel_};
    std::vector<NodeId> disabledPasses_; ///< Passes that were built before the run resumed from a checkpoint.
    std::vector<llvm::WeakVH> deadFunctions_; ///< LLVM erases these when its call-graph walk ends.
    PassLayout loweringLayout_;
    std::optional<CheckpointForker> checkpoints_;
    llvm::ModulePassManager *lowering_ = nullptr;
    llvm::ModuleAnalysisManager *analyses_ = nullptr;
    bool isLowering_ = false;
};

} // namespace

void runLlvm(RunRequest request, Channel &channel) {
    installFatalErrorHandlers(channel);
    channel.sendPhase("loading plugins", true);
    if (const std::optional<Failure> failure = loadPlugins(request.settings.plugins))
        channel.finish(*failure);
    if (const std::optional<Failure> failure = startLlvm(request.settings))
        channel.finish(*failure);

    llvm::LLVMContext context;
    context.enableDebugTypeODRUniquing();
    auto handler = std::make_unique<Diagnostics>(channel);
    Diagnostics &diagnostics = *handler;
    context.setDiagnosticHandler(std::move(handler));
    const std::unique_ptr<llvm::Module> module = prepare(request, context, channel);

    Tables tables(channel);
    std::optional<Recorder> recorder;
    if (request.exportFormat == ExportFormat::None) {
        channel.sendPhase("recording " + request.input.name, true);
        recorder.emplace(*module, tables);
        diagnostics.recordAllRemarks(*recorder);
    }
    PipelineRunner(*module, request, channel, tables, diagnostics, recorder ? &*recorder : nullptr).run();
}

Result<std::vector<CataloguedPass>> llvmCatalogue(const CatalogueRequest &request) {
    if (std::optional<Failure> failure = loadPlugins(request.plugins))
        return *failure;
    llvm::LLVMContext context;
    llvm::Module module("", context);
    Optimiser optimiser(module);
    std::vector<CataloguedPass> passes = optimiser.catalogue();
    for (const std::string &name : request.names)
        // Try the innermost level first, since a module pipeline accepts passes of every level.
        for (const Level level : {Level::Loop, Level::Function, Level::Scc, Level::Module})
            if (std::ranges::count(passes, name, &CataloguedPass::name) == 0 && optimiser.parse(name, level))
                passes.push_back({.name = name, .level = level, .summary = "From a plugin."});
    return passes;
}

} // namespace irscope
