#include "engine/llvm/optimiser.h"

#include "engine/llvm/catalogue.h"
#include "engine/llvm/plugins.h"
#include "engine/llvm/target.h"
#include "passes/registry.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace irscope {
namespace {

/// For a pass that has no name in pipelines. The brackets of "(anonymous namespace)" would read as nesting.
llvm::StringRef shortName(llvm::StringRef className) {
    const llvm::StringRef plain = className.split('<').first;
    return plain.contains("::") ? plain.rsplit("::").second : plain;
}

} // namespace

struct Optimiser::State {
    explicit State(llvm::Module &module) : module(module) {}

    template <class Manager>
    Result<std::vector<BuiltPass>> parse(const std::string &text) {
        Manager manager;
        if (llvm::Error error = builder.parsePassPipeline(manager, text))
            return Failure{llvm::toString(std::move(error))};
        return dismantle(manager, {module, functions});
    }

    llvm::Module &module;
    std::unique_ptr<llvm::TargetMachine> machine = machineForOptimising(module.getTargetTriple());
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager sccs;
    llvm::ModuleAnalysisManager modules;
    llvm::PassInstrumentationCallbacks callbacks;
    llvm::PassBuilder builder{machine.get(), llvm::PipelineTuningOptions(), std::nullopt, &callbacks};
};

Optimiser::Optimiser(llvm::Module &module) : state_(std::make_unique<State>(module)) {
    llvm::PassBuilder &builder = state_->builder;
    registerPasses(builder);
    registerPlugins(builder);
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
