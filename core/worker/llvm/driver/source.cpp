#include "worker/llvm/driver/source.h"

#include "toolchain/compiler_command.h"
#include "toolchain/gpu_source.h"
#include "worker/compiler/compilation.h"
#include "worker/compiler/module_notes.h"
#include "worker/llvm/cost/measure.h"
#include "worker/llvm/cost/read_assembly.h"
#include "worker/llvm/driver/emit.h"
#include "worker/llvm/driver/isolate.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/driver/options.h"
#include "worker/llvm/driver/target.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ScopedPrinter.h>

namespace irscope {
namespace {

bool isAttached(const RunRequest &request) {
    return usesCompilersPipeline(request.input, request.settings) &&
           firstToolOption(request.settings.llvmOptions).empty();
}

std::string isolateIn(const std::string &compiled, const RunRequest &request, Channel &channel) {
    const std::string &name = request.input.name;
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = channel.require(
        loadModule(name, channel.require(isolate(name, compiled, request.settings.isolation.function, "")),
                   context, ""));
    ModuleNotes notes = notesOf(compiled);
    notes.suffixes.clear();
    notes.isIsolated = true;
    return llvm::to_string(*module) + print(notes);
}

/// Returns true if the module or the name of its compiler shows another major version than the worker's.
bool isOtherLlvm(llvm::StringRef program, llvm::StringRef module) {
    unsigned major = LLVM_VERSION_MAJOR;
    llvm::StringRef version = compilerKindOf(program.str()) == CompilerKind::Opt
                                  ? program.rsplit("opt-").second
                                  : module.rsplit("clang version ").second;
    return !version.consumeInteger(10, major) && major != LLVM_VERSION_MAJOR;
}

/// For CUDA and HIP, clang applies a triple to the host's code, which is compiled only on request.
std::optional<Failure> checkDeviceTarget(const Input &input, const Settings &settings) {
    const Target &target = settings.target;
    const bool isForHost = llvm::any_of(settings.compilerFlags,
                                        [](llvm::StringRef flag) { return flag.ends_with("-host-only"); });
    if (!input.isCudaOrHip() || !target.isSet() || target.isNative() ||
        target.name.starts_with(deviceArchitecture(input)) ||
        (target.isTriple() && (isForHost || !settings.command.empty())))
        return std::nullopt;
    return Failure{input.name + ": its kernels compile for " + deviceTriple(input) + ", and not for " +
                   target.name + ". For the host's code, give --cflag=--offload-host-only"};
}

/// llc's back ends for GPUs take the processor and the version of PTX from the command, and not from
/// functions.
void takeProcessorFrom(llvm::StringRef module, Settings &settings) {
    const auto take = [&](const char *option, const char *attribute, std::string &setting) {
        if (const llvm::StringRef value = module.split(attribute).second.split('"').first;
            setOptionUnlessGiven(option, value))
            setting = value;
    };
    take("mcpu", R"("target-cpu"=")", settings.cpu);
    take("mattr", R"("target-features"=")", settings.features);
}

/// Sends the bare SPIR-V back end's output for a module that a compiler has optimised.
[[noreturn]] void exportSpirv(std::string bitcode, const RunRequest &request, Channel &channel) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module =
        channel.require(loadModule(request.input.name, std::move(bitcode), context, ""));
    channel.send(channel.require(emit(*module, request, channel)));
    channel.finish(record::Done{});
}

} // namespace

std::string compileSource(RunRequest &request, Channel &channel) {
    Input &input = request.input;
    const Settings &settings = request.settings;
    if (!optOptions().triple.empty())
        channel.finish(Failure{input.name + ": -mtriple only renames the target of IR that is already made. "
                                            "To compile source for a target, use --target"});
    if (const std::optional<Failure> failure = checkDeviceTarget(input, settings))
        channel.finish(*failure);
    const bool attaches = isAttached(request);
    Settings forCompiler = settings;
    if (!attaches && usesCompilersPipeline(input, settings)) {
        channel.send(record::Warning{"only opt and llc have the option " +
                                     firstToolOption(settings.llvmOptions) +
                                     ", so the passes are theirs, and not the compiler's"});
        forCompiler.llvmOptions.clear();
    }
    if (settings.target.isTriple() && input.format != Input::Format::Rust)
        forCompiler.target.name = channel.require(tripleFor(settings.target));
    Compilation compilation(request, compilerCommand(input, forCompiler), channel);
    compilation.measureOutput = [&](std::string optimisedIr, std::string assembly,
                                    const std::string &object) {
        llvm::LLVMContext context;
        Costs costs = costsIn(std::move(assembly),
                              *channel.require(loadModule(input.name, std::move(optimisedIr), context, "")));
        if (const std::optional<Failure> failure = readBytes(object, costs))
            channel.finish(*failure);
        channel.send(std::move(costs));
        channel.send(record::Exported{});
        channel.finish(record::Done{});
    };
    if (request.exportFormat == ExportFormat::ModuleList)
        compilation.listModulesAndExit();

    const bool isolates = !settings.isolation.function.empty();
    if (!attaches || isolates)
        compilation.runFrontEnd();
    const std::string program = compilerCommand(input, forCompiler).front();
    if (!attaches && isOtherLlvm(program, input.compiled))
        channel.send(record::Warning{
            "these passes run in irscope's LLVM " LLVM_VERSION_STRING ", and not in that of " + program +
            ". To run them there, add them to its own pipeline, or give them to its opt as -passes"});
    if (isolates && attaches && isOtherLlvm(program, input.compiled))
        channel.finish(Failure{"cannot isolate a function for " + program +
                               ", which cannot read the IR of irscope's LLVM " LLVM_VERSION_STRING});
    if (isolates) {
        input.compiled = isolateIn(input.compiled, request, channel);
        channel.send(record::Compiled{input.compiled});
    }
    if (attaches)
        if (std::optional<std::string> optimised = compilation.attach())
            exportSpirv(std::move(*optimised), request, channel);
    if (request.exportFormat == ExportFormat::CompilerOutput)
        channel.finish(
            Failure{"the command's own output can be made only by the compiler's own pipeline. Choose a "
                    "preset such as default<O2>, or export a .o file"});
    compilation.sendHost(HostKind::Worker);
    if (input.isCudaOrHip())
        takeProcessorFrom(input.compiled, request.settings);
    request.tracksLocations = notesOf(input.compiled).hasAddedLocations;
    return std::move(input.compiled);
}

std::optional<std::vector<BuiltPass>> compilersPassesFromText(const RunRequest &request,
                                                              Optimiser &optimiser) {
    const Pipeline &pipeline = request.settings.pipeline;
    if (!isAttached(request) || !pipeline.expanded)
        return std::nullopt;
    // The pass that writes the output comes last.
    const auto [before, last] = llvm::StringRef(pipeline.expandedText).rsplit(',');
    Result<std::vector<BuiltPass>> passes = optimiser.parse(
        last.ends_with("BitcodeWriterPass") || last == "print" ? before.str() : pipeline.expandedText,
        Level::Module);
    return passes ? std::optional(std::move(*passes)) : std::nullopt;
}

} // namespace irscope
