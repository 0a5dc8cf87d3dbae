#include "engine/llvm/run.h"

#include "engine/llvm/build_pipeline.h"
#include "engine/llvm/compile.h"
#include "engine/llvm/diagnostics.h"
#include "engine/llvm/emit.h"
#include "engine/llvm/load.h"
#include "engine/llvm/record/recorder.h"
#include "engine/llvm/stepper.h"
#include "engine/llvm/target.h"

#include <llvm/IR/Module.h>

namespace irscope {
namespace {

std::unique_ptr<llvm::Module> prepare(RunRequest &request, llvm::LLVMContext &context, Channel &channel) {
    Input &input = request.input;
    const Settings &settings = request.settings;
    const std::string triple = channel.require(tripleFor(settings.target));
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

/// Ends the run with the module as it is now.
[[noreturn]] void conclude(llvm::Module &module, const RunRequest &request, Channel &channel) {
    channel.announce("checking the result");
    if (const std::optional<std::string> complaints = verify(module))
        channel.finish(Failure{"the passes left invalid IR; --verify-each finds the step: " + *complaints,
                               Failure::Kind::Broken});
    if (request.exportFormat != ExportFormat::None)
        channel.send(
            record::Exported{channel.require(emit(module, request.exportFormat, request.settings, channel))});
    channel.finish(record::Done{});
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
    PassTags tags;
    llvm::ModulePassManager passes = assemble(
        channel.require(buildPipeline(request.settings.pipeline, request.disabled, optimiser, channel)),
        tags);
    Stepper stepper(*module, request.settings, tags, tables, diagnostics, recorder ? &*recorder : nullptr);
    stepper.watch(optimiser.callbacks());
    stepper.betweenSteps = [&] {
        if (stepper.latest() == request.exportStep)
            conclude(*module, request, channel);
    };

    channel.announce("running passes");
    optimiser.run(passes);
    if (request.exportStep != lastStep && request.exportStep > stepper.latest())
        channel.finish(noSuchStep(request.exportStep, stepper.latest()));
    conclude(*module, request, channel);
}

std::vector<CataloguedPass> llvmCatalogue() {
    llvm::LLVMContext context;
    llvm::Module module("", context);
    return Optimiser(module).catalogue();
}

} // namespace irscope
