#include "worker/llvm/driver/run.h"

#include "pipeline/edit.h"
#include "protocol/input_detection.h"
#include "worker/common/fatal_errors.h"
#include "worker/llvm/codegen/back_end.h"
#include "worker/llvm/driver/finish_run.h"
#include "worker/llvm/driver/gpu.h"
#include "worker/llvm/driver/isolate.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/driver/machine_input.h"
#include "worker/llvm/driver/opt_setup.h"
#include "worker/llvm/driver/source.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/driver/target_stages.h"
#include "worker/llvm/pipeline/build_pipeline.h"
#include "worker/llvm/pipeline/export_ir.h"
#include "worker/llvm/pipeline/given_options.h"
#include "worker/llvm/pipeline/parse_module.h"
#include "worker/llvm/pipeline/pass_runner.h"
#include "worker/llvm/pipeline/plugins.h"
#include "worker/llvm/record/diagnostics.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/Signals.h>
#include <llvm/Transforms/IPO/WholeProgramDevirt.h>

namespace irscope {
namespace {

void warnAboutUnusedOptions(const RunRequest &request, Channel &channel) {
    const Settings &settings = request.settings;
    if (!settings.spirvPasses.empty() && !settings.target.isGpu())
        channel.send(record::Warning{"--spirv-passes changes nothing without --target opencl or vulkan"});
    if (!request.exportKernel.empty() && !settings.target.isVulkan())
        channel.send(record::Warning{
            "--kernel changes nothing without --target vulkan: all kernels share one module"});
}

std::unique_ptr<llvm::Module> prepare(RunRequest &request, llvm::LLVMContext &context, Channel &channel) {
    Input &input = request.input;
    const Settings &settings = request.settings;
    const std::string triple =
        channel.require(tripleFor(settings.target.isVulkan() ? Target() : settings.target));
    warnAboutUnusedOptions(request, channel);
    if (wantsMachineCode(settings) && (settings.command.empty() || settings.target.isTriple()))
        if (const std::optional<Failure> refusal = checkProcessor(llvm::Triple(triple), settings))
            channel.finish(*refusal);
    if (input.isSource())
        input.bytes = compileSource(request, channel);
    else if (request.exportFormat == ExportFormat::ModuleList ||
             request.exportFormat == ExportFormat::CompilerOutput)
        channel.finish(Failure{input.name + " is a single module of IR, and has no compiler's command"});
    else
        request.tracksLocations = false;
    channel.sendPhase("reading " + input.name, true);
    if (!input.isSource() && !settings.isolation.function.empty()) {
        input.bytes =
            channel.require(isolate(input.name, std::move(input.bytes), settings.isolation.function, triple));
        channel.send(record::Compiled{input.bytes});
    }
    std::unique_ptr<llvm::Module> module =
        channel.require(loadModule(input.name, std::move(input.bytes), context, triple));
    // Source has been compiled for the target, and its triple can be more exact, as thumbv7em is than arm.
    if (!triple.empty() && !input.isSource())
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

/// Removes the passes of the lowering stage from the end of `passes`, and returns them.
std::vector<BuiltPass> takeLowering(std::vector<BuiltPass> &passes, const Pipeline &pipeline) {
    const auto first = std::ranges::find(
        passes, Stage::Lower, [&](const BuiltPass &pass) { return findNode(pipeline, pass.node)->stage; });
    std::vector<BuiltPass> lowering(std::move_iterator(first), std::move_iterator(passes.end()));
    passes.erase(first, passes.end());
    return lowering;
}

/// Returns a copy of LLVM's global OptBisect, so that code generation counts from 1 again, as it does in llc.
const llvm::OptPassGate &gateForOpt() {
    if (isOptionGiven("opt-disable")) // The global gate is an OptDisable then, which counts nothing.
        return llvm::getGlobalPassGate();
    static const llvm::OptBisect copy = static_cast<llvm::OptBisect &>(llvm::getGlobalPassGate());
    return copy;
}

/// Runs opt's pipeline on the module, and then the remaining stages.
///
/// A pass manager cannot be stopped. So after the step of an export, the rest of the run happens inside
/// `exportNow`, with analyses of its own, and the interrupted pipeline never gets control back.
class OptRun {
public:
    OptRun(llvm::Module &module, RunRequest &request, Channel &channel, StepWriter &steps,
           Diagnostics &diagnostics)
        : module_(module), request_(request), channel_(channel),
          runner_(module, request, channel, steps, diagnostics, gateForOpt()) {
        runner_.exportStepReached = [this] { exportNow(); };
        runner_.makeBackEnd = [this] {
            if (module_.getTargetTriple().empty())
                (void)retarget(module_, llvm::Triple(*tripleFor({Target::native})));
            return llcBackEnd(module_, request_.settings, llvm::CodeGenFileType::AssemblyFile);
        };
    }

    [[noreturn]] void run() {
        channel_.sendPhase("building the pipeline", true);
        OptSetup setup(module_);
        if (setup.refusal())
            channel_.finish(*setup.refusal());
        Optimiser &optimiser = setup.optimiser();
        Settings &settings = request_.settings;
        std::vector<BuiltPass> built = channel_.require(buildPipeline(
            settings, request_.disabled,
            {.passes = compilersPassesFromText(request_, optimiser),
             .addTargetStages =
                 [&](const ExpandText &expand) { return addTargetStages(settings, module_, expand); }},
            optimiser, channel_));
        std::vector<BuiltPass> loweringPasses = takeLowering(built, settings.pipeline);
        PassLayout layout;
        llvm::ModulePassManager optimising = runner_.assemble(std::move(built), layout);
        lowering_ = runner_.assemble(std::move(loweringPasses), loweringLayout_);
        runner_.registerCallbacks(optimiser.callbacks());
        channel_.sendPhase("running passes");
        runner_.startPipeline(layout, optimiser.analyses());
        optimiser.run(optimising);
        lowerAndFinish(optimiser);
    }

private:
    [[noreturn]] void lowerAndFinish(Optimiser &optimiser) {
        isLowering_ = true;
        runner_.stopBisecting();
        runner_.startPipeline(loweringLayout_, optimiser.analyses());
        optimiser.run(lowering_);
        runner_.finishPipelines();
        runRemainingStagesAndExit(module_, request_, channel_, runner_.steps(), runner_.recorder());
    }

    void exportNow() {
        // The lowering goes on to its end. LLVM then erases the dead functions of a call-graph walk itself.
        if (isLowering_ && !exportsUnlowered(request_))
            return;
        runner_.eraseDeadFunctions();
        if (exportsUnlowered(request_))
            emitAndExit(module_, request_, channel_);
        requireValid(module_, channel_);
        runner_.dropUnappliedEdits();
        OptSetup setup(module_);
        runner_.registerCallbacks(setup.optimiser().callbacks());
        lowerAndFinish(setup.optimiser());
    }

    llvm::Module &module_;
    RunRequest &request_;
    Channel &channel_;
    PassRunner runner_;
    PassLayout loweringLayout_;
    llvm::ModulePassManager lowering_;
    bool isLowering_ = false;
};

} // namespace

void setUpLlvm(const Settings &settings, Channel &channel) {
    reportFatalErrors(channel);
    // The symboliser takes seconds on LLVM's library; the names of exported functions come without it.
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/0);
    llvm::sys::PrintStackTraceOnErrorSignal("irscope-worker");
    if (const std::optional<Failure> failure = loadPlugins(settings.plugins))
        channel.finish(*failure);
    if (const std::optional<Failure> failure = startLlvm(settings))
        channel.finish(*failure);
}

void runLlvm(RunRequest request, Channel &channel, StepWriter &steps) {
    channel.sendPhase("loading plugins", true);
    setUpLlvm(request.settings, channel);
    llvm::LLVMContext context;
    context.enableDebugTypeODRUniquing();
    auto handler = std::make_unique<Diagnostics>(channel);
    Diagnostics &diagnostics = *handler;
    context.setDiagnosticHandler(std::move(handler));
    if (request.input.format == Input::Format::Ir && isMachineIr(request.input.bytes))
        runMachineIr(request, context, channel);
    const std::unique_ptr<llvm::Module> module = prepare(request, context, channel);
    demoteOtherKernels(*module, request, channel);
    OptRun(*module, request, channel, steps, diagnostics).run();
}

Result<std::vector<CataloguedPass>> llvmCatalogue(const CatalogueRequest &request) {
    if (std::optional<Failure> failure = loadPlugins(request.plugins))
        return *failure;
    llvm::LLVMContext context;
    llvm::Module module("", context);
    OptSetup setup(module);
    Optimiser &optimiser = setup.optimiser();
    std::vector<CataloguedPass> passes = optimiser.catalogue();
    for (const std::string &name : request.names)
        // Try the innermost level first, since a module pipeline accepts passes of every level.
        for (const Level level : {Level::Loop, Level::Function, Level::Scc, Level::Module})
            if (std::ranges::count(passes, name, &CataloguedPass::name) == 0 && optimiser.parse(name, level))
                passes.push_back({.name = name, .level = level, .summary = "From a plugin."});
    return passes;
}

} // namespace irscope
