#include "worker/llvm/pipeline/optimiser.h"

#include "passes/registry.h"
#include "worker/llvm/driver/options.h"
#include "worker/llvm/driver/target.h"
#include "worker/llvm/pipeline/catalogue.h"
#include "worker/llvm/pipeline/plugins.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// Names a pass that has no pipeline name. The brackets of "(anonymous namespace)" would read as nesting.
llvm::StringRef shortName(llvm::StringRef className) {
    const llvm::StringRef plain = className.split('<').first;
    return plain.contains("::") ? plain.rsplit("::").second : plain;
}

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

struct Optimiser::State {
    explicit State(llvm::Module &module) : module(module) {}

    template <class Manager>
    Result<std::vector<BuiltPass>> parse(const std::string &text) {
        Manager manager;
        if (llvm::Error error = builder.parsePassPipeline(manager, text))
            return Failure{llvm::toString(std::move(error))};
        return splitIntoPasses(manager, {module, functions});
    }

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
    std::optional<Failure> refusal;
};

Optimiser::Optimiser(llvm::Module &module) : state_(std::make_unique<State>(module)) {
    llvm::PassBuilder &builder = state_->builder;
    registerPasses(builder);
    registerPlugins(builder);
    state_->registerInstrumentations();
    state_->refusal = state_->registerAnalysesWithOptions();
    builder.registerModuleAnalyses(state_->modules);
    builder.registerCGSCCAnalyses(state_->sccs);
    builder.registerFunctionAnalyses(state_->functions);
    builder.registerLoopAnalyses(state_->loops);
    builder.crossRegisterProxies(state_->loops, state_->functions, state_->sccs, state_->modules);
}

Optimiser::~Optimiser() = default;

Result<std::vector<BuiltPass>> Optimiser::parse(const std::string &text, Level level) {
    switch (level) {
    case Level::Module:
        return state_->parse<llvm::ModulePassManager>(text);
    case Level::Scc:
        return state_->parse<llvm::CGSCCPassManager>(text);
    case Level::Function:
        return state_->parse<llvm::FunctionPassManager>(text);
    case Level::Loop:
        break;
    }
    return state_->parse<llvm::LoopPassManager>(text);
}

std::string Optimiser::print(BuiltPass &pass) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    const auto pipelineName = [&](llvm::StringRef className) {
        const llvm::StringRef name = state_->callbacks.getPassNameForClassName(className);
        return name.empty() ? shortName(className) : name;
    };
    std::visit([&](auto &object) { object->printPipeline(stream, pipelineName); }, pass.object);
    return pass.inner ? text.substr(0, text.find('(')) : text;
}

std::vector<CataloguedPass> Optimiser::catalogue() {
    std::string names;
    llvm::raw_string_ostream stream(names);
    state_->builder.printPassNames(stream);
    return catalogueFrom(names);
}

const std::optional<Failure> &Optimiser::refusal() const {
    return state_->refusal;
}

llvm::PassInstrumentationCallbacks &Optimiser::callbacks() {
    return state_->callbacks;
}

llvm::ModuleAnalysisManager &Optimiser::analyses() {
    return state_->modules;
}

void Optimiser::run(llvm::ModulePassManager &passes) {
    passes.run(state_->module, state_->modules);
}

} // namespace irscope
