#include "engine/llvm/run.h"

#include "engine/llvm/build_pipeline.h"
#include "engine/llvm/compile.h"
#include "engine/llvm/conclusion.h"
#include "engine/llvm/diagnostics.h"
#include "engine/llvm/load.h"
#include "engine/llvm/record/recorder.h"
#include "engine/llvm/stepper.h"
#include "engine/llvm/target.h"
#include "pipeline/edit.h"
#include "pipeline/stages.h"

#include <llvm/IR/Module.h>

namespace irscope {
namespace {

std::unique_ptr<llvm::Module> prepare(RunRequest &request, llvm::LLVMContext &context, Channel &channel) {
    Input &input = request.input;
    const Settings &settings = request.settings;
    const std::string triple = channel.require(tripleFor(settings.target == "vulkan" ? "" : settings.target));
    if (input.isSource()) {
        channel.announce("compiling " + input.name, true);
        input.bytes = channel.require(compile(input, settings));
        channel.send(record::Compiled{input.bytes});
    }
    channel.announce("reading " + input.name, true);
    std::unique_ptr<llvm::Module> module =
        channel.require(loadModule(input.name, std::move(input.bytes), context));
    if (!triple.empty())
        if (std::string warning = retarget(*module, llvm::Triple(triple)); !warning.empty())
            channel.send(record::Warning{std::move(warning)});
    applyCpu(*module, settings);
    if (settings.stripOptnone)
        stripOptnone(*module);
    return module;
}

void warnOfIdleOptions(const RunRequest &request, Channel &channel) {
    const Settings &settings = request.settings;
    if (!settings.spirvPasses.empty() && !isGpuTarget(settings.target))
        channel.send(record::Warning{"--spirv-passes changes nothing without --target opencl or vulkan"});
    if (!request.exportKernel.empty() && settings.target != "vulkan")
        channel.send(record::Warning{
            "--kernel changes nothing without --target vulkan: all kernels share one module"});
}

/// Takes the passes of the lowering stage off the end.
std::vector<BuiltPass> takeLowering(std::vector<BuiltPass> &passes, const Pipeline &pipeline) {
    const auto first = std::ranges::find(
        passes, Stage::Lower, [&](const BuiltPass &pass) { return findNode(pipeline, pass.node)->stage; });
    std::vector<BuiltPass> lowering(std::move_iterator(first), std::move_iterator(passes.end()));
    passes.erase(first, passes.end());
    return lowering;
}

} // namespace

void runLlvm(RunRequest request, Channel &channel) {
    reportDeaths(channel);
    channel.announce("loading plugins", true);
    if (const std::optional<Failure> failure = Optimiser::loadPlugins(request.settings.plugins))
        channel.finish(*failure);
    if (const std::optional<Failure> failure = startLlvm(request.settings.llvmOptions))
        channel.finish(*failure);

    llvm::LLVMContext context;
    context.enableDebugTypeODRUniquing();
    auto handler = std::make_unique<Diagnostics>(channel);
    Diagnostics &diagnostics = *handler;
    context.setDiagnosticHandler(std::move(handler));
    const std::unique_ptr<llvm::Module> module = prepare(request, context, channel);

    Tables tables(channel);
    std::optional<Recorder> recorder;
    if (request.exportFormat == ExportFormat::None)
        recorder.emplace(*module, tables);

    channel.announce("building the pipeline", true);
    Optimiser optimiser(*module);
    std::vector<BuiltPass> built =
        channel.require(buildPipeline(request.settings, request.disabled, optimiser, channel));
    PassTags tags;
    llvm::ModulePassManager lowering = assemble(takeLowering(built, request.settings.pipeline), tags);
    llvm::ModulePassManager optimising = assemble(std::move(built), tags);
    warnOfIdleOptions(request, channel);
    Stepper stepper(*module, request.settings, tags, tables, diagnostics, recorder ? &*recorder : nullptr);
    stepper.watch(optimiser.callbacks());
    stepper.leftInvalid = [&] {
        if (request.exportStep == lastStep || request.exportStep == stepper.latest())
            showInvalid(*module, request, channel);
    };

    bool isLowering = false;
    const auto lowerAndConclude = [&](Optimiser &runner) {
        isLowering = true;
        runner.run(lowering);
        concludeLowered(*module, request, tables, recorder ? &*recorder : nullptr, stepper.latest());
    };
    stepper.betweenSteps = [&] {
        if (stepper.latest() != request.exportStep)
            return;
        if (exportsUnlowered(request))
            conclude(*module, request, channel);
        if (isLowering)
            return;
        // A pass manager cannot be stopped, so the rest of the run happens in here, with analyses of its own.
        requireValid(*module, channel);
        Optimiser afresh(*module);
        stepper.watch(afresh.callbacks());
        lowerAndConclude(afresh);
    };

    channel.announce("running passes");
    optimiser.run(optimising);
    lowerAndConclude(optimiser);
    std::abort();
}

std::vector<CataloguedPass> llvmCatalogue() {
    llvm::LLVMContext context;
    llvm::Module module("", context);
    return Optimiser(module).catalogue();
}

} // namespace irscope
