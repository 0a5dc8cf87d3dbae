#include "worker/llvm/driver/opt_setup.h"

#include "passes/registry.h"
#include "worker/llvm/driver/options.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/pipeline/plugins.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Target/TargetMachine.h>

// The plugins that are built into this LLVM, and so into opt: Polly or none.
#define HANDLE_EXTENSION(Name) llvm::PassPluginLibraryInfo get##Name##PluginInfo();
#include <llvm/Support/Extension.def>

namespace irscope {
namespace {

llvm::PipelineTuningOptions tuningOptions() {
    llvm::PipelineTuningOptions tuning;
    tuning.LoopUnrolling = !optOptions().disableUnrolling;
    tuning.LoopFusion = optOptions().enableLoopFusion;
    return tuning;
}

Result<llvm::TargetLibraryInfoImpl> libraryFor(const llvm::Triple &triple) {
    const OptOptions &options = optOptions();
    llvm::TargetLibraryInfoImpl library(triple, llvm::codegen::getVectorLibrary());
    if (options.disableLibCalls) {
        library.disableAllFunctions();
        return library;
    }
    llvm::LibFunc function{};
    for (const std::string &name : options.disabledBuiltins) {
        if (!library.getLibFunc(name, function))
            return Failure{"-disable-builtin: LLVM knows no library function '" + name + "'"};
        library.setUnavailable(function);
    }
    for (const std::string &name : options.enabledBuiltins) {
        if (!library.getLibFunc(name, function))
            return Failure{"-enable-builtin: LLVM knows no library function '" + name + "'"};
        library.setAvailable(function);
    }
    return library;
}

} // namespace

struct OptSetup::State {
    explicit State(llvm::Module &module) : module(module) {}

    /// These must come before the builder's defaults, since the first registration of an analysis counts.
    std::optional<Failure> registerAnalysesWithOptions() {
        llvm::AAManager aliasAnalyses;
        if (llvm::Error error = builder.parseAAPipeline(aliasAnalyses, optOptions().aaPipeline))
            return Failure{"-aa-pipeline: " + llvm::toString(std::move(error))};
        functions.registerPass([&] { return std::move(aliasAnalyses); });
        const Result<llvm::TargetLibraryInfoImpl> library = libraryFor(module.getTargetTriple());
        if (!library)
            return library.failure();
        functions.registerPass([&] { return llvm::TargetLibraryAnalysis(*library); });
        if (machine)
            modules.registerPass([&] {
                const llvm::TargetOptions &target = machine->Options;
                return llvm::RuntimeLibraryAnalysis(module.getTargetTriple(), target.ExceptionModel,
                                                    target.FloatABIType, target.EABIVersion,
                                                    target.MCOptions.ABIName, target.VecLib);
            });
        return std::nullopt;
    }

    /// Registers -print-after-all and the like. LLVM sees a disabled gate, because
    /// SkippingInstrumentation does the bisecting.
    void registerInstrumentations() {
        llvm::LLVMContext &context = module.getContext();
        llvm::OptPassGate &original = context.getOptPassGate();
        llvm::OptPassGate off;
        context.setOptPassGate(off);
        instrumentations.registerCallbacks(callbacks, &modules);
        context.setOptPassGate(original);
    }

    llvm::Module &module;
    const OptOptions::PassLog log = optOptions().passLog;
    std::unique_ptr<llvm::TargetMachine> machine = machineForOptimising(module.getTargetTriple());
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager sccs;
    llvm::ModuleAnalysisManager modules;
    llvm::PassInstrumentationCallbacks callbacks;
    llvm::StandardInstrumentations instrumentations{
        module.getContext(),
        log != OptOptions::PassLog::None,
        /*VerifyEach=*/false,
        {.Verbose = log == OptOptions::PassLog::Verbose, .SkipAnalyses = log == OptOptions::PassLog::Quiet}};
    llvm::PassBuilder builder{machine.get(), tuningOptions(), std::nullopt, &callbacks};
    Optimiser optimiser{module, builder, modules, functions};
    std::optional<Failure> refusal;
};

OptSetup::OptSetup(llvm::Module &module) : state_(std::make_unique<State>(module)) {
    llvm::PassBuilder &builder = state_->builder;
    registerPasses(builder);
    registerPlugins(builder);
    // Some of Polly's passes write files, so a document's pipeline alone must not be able to run them.
    if (optOptions().usesPolly) {
#define HANDLE_EXTENSION(Name) get##Name##PluginInfo().RegisterPassBuilderCallbacks(builder);
#include <llvm/Support/Extension.def>
    }
    state_->registerInstrumentations();
    state_->refusal = state_->registerAnalysesWithOptions();
    builder.registerModuleAnalyses(state_->modules);
    builder.registerCGSCCAnalyses(state_->sccs);
    builder.registerFunctionAnalyses(state_->functions);
    builder.registerLoopAnalyses(state_->loops);
    builder.crossRegisterProxies(state_->loops, state_->functions, state_->sccs, state_->modules);
}

OptSetup::~OptSetup() = default;

Optimiser &OptSetup::optimiser() {
    return state_->optimiser;
}

const std::optional<Failure> &OptSetup::refusal() const {
    return state_->refusal;
}

} // namespace irscope
