#include "worker/llvm/pipeline/optimiser.h"

#include "llvm_versions/passes.h"
#include "worker/llvm/pipeline/catalogue.h"

#include <llvm/Passes/PassBuilder.h>

namespace irscope {
namespace {

/// Names a pass that has no pipeline name. The brackets of "(anonymous namespace)" would read as nesting.
llvm::StringRef shortName(llvm::StringRef className) {
    const llvm::StringRef plain = className.split('<').first;
    return plain.contains("::") ? plain.rsplit("::").second : plain;
}

} // namespace

template <class Manager>
Result<std::vector<BuiltPass>> Optimiser::parseAs(const std::string &text) {
    Manager manager;
    if (llvm::Error error = builder_.parsePassPipeline(manager, text))
        return Failure{llvm::toString(std::move(error))};
    return splitIntoPasses(manager, {module_, functionAnalyses_});
}

std::vector<BuiltPass> Optimiser::split(llvm::ModulePassManager &passes) {
    return splitIntoPasses(passes, {module_, functionAnalyses_});
}

Result<std::vector<BuiltPass>> Optimiser::parse(const std::string &text, Level level) {
    switch (level) {
    case Level::Module:
        return parseAs<llvm::ModulePassManager>(text);
    case Level::Scc:
        return parseAs<llvm::CGSCCPassManager>(text);
    case Level::Function:
        return parseAs<llvm::FunctionPassManager>(text);
    case Level::Loop:
        break;
    }
    return parseAs<llvm::LoopPassManager>(text);
}

std::string Optimiser::print(BuiltPass &pass) {
    // Only these wrappers hold passes of their own level below a module's. LLVM 19 prints no name for them.
    if (pass.inner == pass.level() && pass.level() >= Level::Function)
        return std::string(pass.level() == Level::Loop ? versions::extraUnswitchPasses
                                                       : versions::extraVectorPasses);
    std::string text;
    llvm::raw_string_ostream stream(text);
    const auto pipelineName = [&](llvm::StringRef className) {
        const llvm::StringRef name = callbacks().getPassNameForClassName(className);
        return name.empty() ? shortName(className) : name;
    };
    std::visit([&](auto &object) { object->printPipeline(stream, pipelineName); }, pass.object);
    return pass.inner ? text.substr(0, text.find('(')) : text;
}

std::vector<CataloguedPass> Optimiser::catalogue() {
    std::string names;
    llvm::raw_string_ostream stream(names);
    builder_.printPassNames(stream);
    return catalogueFrom(names);
}

llvm::PassInstrumentationCallbacks &Optimiser::callbacks() {
    return *builder_.getPassInstrumentationCallbacks();
}

} // namespace irscope
