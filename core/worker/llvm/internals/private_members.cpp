// This is the only file that names private members of LLVM's classes. It is compiled with
// -fno-access-control. Each member that is used here needs a check in layout_check.cpp.
#include "worker/llvm/internals/ir_members.h"
#include "worker/llvm/internals/pass_members.h"

#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Passes/PassBuilder.h>

namespace irscope::internals {

std::vector<ModulePass> &passesOf(llvm::ModulePassManager &manager) {
    return manager.Passes;
}
std::vector<SccPass> &passesOf(llvm::CGSCCPassManager &manager) {
    return manager.Passes;
}
std::vector<FunctionPass> &passesOf(llvm::FunctionPassManager &manager) {
    return manager.Passes;
}

std::vector<AnyPass> takePasses(llvm::LoopPassManager &manager) {
    std::vector<AnyPass> passes;
    auto loopPass = manager.LoopPasses.begin();
    auto nestPass = manager.LoopNestPasses.begin();
    passes.reserve(manager.IsLoopNestPass.size());
    for (unsigned i = 0; i < manager.IsLoopNestPass.size(); ++i)
        passes.push_back(manager.IsLoopNestPass[i] ? AnyPass(std::move(*nestPass++))
                                                   : std::move(*loopPass++));
    manager = llvm::LoopPassManager();
    return passes;
}

void addPass(llvm::LoopPassManager &manager, AnyPass pass) {
    manager.IsLoopNestPass.push_back(std::holds_alternative<NestPass>(pass));
    if (auto *nestPass = std::get_if<NestPass>(&pass))
        manager.LoopNestPasses.push_back(std::move(*nestPass));
    else
        manager.LoopPasses.push_back(std::move(std::get<LoopPass>(pass)));
}

FunctionPass &contentsOf(llvm::ModuleToFunctionPassAdaptor &adaptor) {
    return adaptor.Pass;
}
SccPass &contentsOf(llvm::ModuleToPostOrderCGSCCPassAdaptor &adaptor) {
    return adaptor.Pass;
}
FunctionPass &contentsOf(llvm::CGSCCToFunctionPassAdaptor &adaptor) {
    return adaptor.Pass;
}
SccPass &contentsOf(llvm::DevirtSCCRepeatedPass &repeater) {
    return repeater.Pass;
}
LoopPass &contentsOf(llvm::FunctionToLoopPassAdaptor &adaptor) {
    return adaptor.Pass;
}
llvm::ModulePassManager &contentsOf(llvm::CoroConditionalWrapper &wrapper) {
    return wrapper.PM;
}
llvm::FunctionPassManager &contentsOf(ExtraVectorPasses &wrapper) {
    return versions::contentsOf(wrapper);
}
llvm::LoopPassManager &contentsOf(ExtraUnswitchPasses &wrapper) {
    return versions::contentsOf(wrapper);
}

std::vector<FunctionPass> &setUpPassesOf(llvm::FunctionToLoopPassAdaptor &adaptor) {
    return adaptor.LoopCanonicalizationFPM.Passes;
}

void setLoopNestMode(llvm::FunctionToLoopPassAdaptor &adaptor, bool visitsOnlyOutermostLoops) {
    const_cast<bool &>(adaptor.LoopNestMode) = visitsOnlyOutermostLoops;
}

std::optional<llvm::ModulePassManager> unwrap(llvm::ModuleInlinerWrapperPass &wrapper, llvm::Module &module,
                                              llvm::FunctionAnalysisManager &analyses) {
    if (wrapper.Mode != llvm::InliningAdvisorMode::Default)
        return std::nullopt;
    for (SccPass &pass : wrapper.PM.Passes)
        if (auto *inliner = as<llvm::InlinerPass>(pass))
            inliner->OwnedAdvisor =
                std::make_unique<llvm::DefaultInlineAdvisor>(module, analyses, wrapper.Params, wrapper.IC);
    llvm::ModulePassManager all = std::move(wrapper.MPM);
    if (wrapper.MaxDevirtIterations == 0)
        all.addPass(llvm::createModuleToPostOrderCGSCCPassAdaptor(std::move(wrapper.PM)));
    else
        all.addPass(llvm::createModuleToPostOrderCGSCCPassAdaptor(
            llvm::createDevirtSCCRepeatedPass(std::move(wrapper.PM), int(wrapper.MaxDevirtIterations))));
    all.addPass(std::move(wrapper.AfterCGMPM));
    return all;
}

std::optional<int> thresholdOf(const llvm::InlinerPass &inliner) {
    if (!inliner.OwnedAdvisor)
        return std::nullopt;
    return static_cast<llvm::DefaultInlineAdvisor &>(*inliner.OwnedAdvisor).Params.DefaultThreshold;
}

llvm::TargetMachine *machineOf(const llvm::PassBuilder &builder) {
    return builder.TM;
}

void forwardCallbacks(llvm::PassInstrumentationCallbacks &from, llvm::PassInstrumentationCallbacks &to,
                      const std::function<void(const llvm::Any &)> &prepare) {
    const auto callAll = [prepare](auto &callbacks) {
        return [prepare, &callbacks](llvm::StringRef name, const auto &first, const auto &...rest) {
            if constexpr (std::is_same_v<decltype(first), const llvm::Any &>)
                prepare(first);
            for (auto &callback : callbacks)
                callback(name, first, rest...);
        };
    };
    from.registerShouldRunOptionalPassCallback([prepare, &to](llvm::StringRef name, const llvm::Any &unit) {
        prepare(unit);
        bool runs = true;
        for (auto &callback : to.ShouldRunOptionalPassCallbacks)
            runs &= callback(name, unit);
        return runs;
    });
    from.registerBeforeSkippedPassCallback(callAll(to.BeforeSkippedPassCallbacks));
    from.registerBeforeNonSkippedPassCallback(callAll(to.BeforeNonSkippedPassCallbacks));
    from.registerAfterPassCallback(callAll(to.AfterPassCallbacks));
    from.registerAfterPassInvalidatedCallback(callAll(to.AfterPassInvalidatedCallbacks));
    to.registerClassToPassNameCallback([&from, &to] {
        (void)from.getPassNameForClassName(""); // This fills its table.
        to.ClassToPassName = from.ClassToPassName;
    });
}

int optLevelOf(const llvm::LoopFullUnrollPass &pass) {
    return pass.OptLevel;
}
bool triesEarlyFoldsOnly(const llvm::VectorCombinePass &pass) {
    return pass.TryEarlyFoldsOnly;
}
bool insertsLifetimeMarkers(const llvm::AlwaysInlinerPass &pass) {
    return pass.InsertLifetime;
}
bool dropsDereferenceable(const versions::DropAssumes &pass) {
    return pass.DropDereferenceable;
}

NameBuckets bucketsOf(const llvm::ValueSymbolTable &table) {
    const auto &map = table.vmap;
    if (map.empty())
        return {};
    return {{map.TheTable, map.NumBuckets},
            {reinterpret_cast<const std::uint32_t *>(map.TheTable + map.NumBuckets + 1), map.NumBuckets}};
}

std::uint32_t &lastSuffixOf(llvm::ValueSymbolTable &table) {
    return table.LastUnique;
}

const llvm::TargetLibraryInfoImpl &tablesOf(llvm::TargetLibraryInfoWrapperPass &pass,
                                            const llvm::Triple &triple) {
    std::optional<llvm::TargetLibraryInfoImpl> &tables = pass.TLA.BaselineInfoImpl;
    return tables ? *tables : tables.emplace(triple);
}

void addKnownTypes(llvm::LLParser &parser, std::span<llvm::StructType *const> types) {
    for (unsigned number = 0; llvm::StructType *type : types)
        (type->hasName() ? parser.NamedTypes[type->getName()] : parser.NumberedTypes[number++]).first = type;
}

bool isNeverAddressed(const llvm::GlobalsAAResult &facts, const llvm::GlobalValue *global) {
    return facts.NonAddressTakenGlobals.contains(global);
}

bool isIndirect(const llvm::GlobalsAAResult &facts, const llvm::GlobalValue *global) {
    return facts.IndirectGlobals.contains(global);
}

void forget(llvm::GlobalsAAResult &facts, llvm::GlobalValue &global) {
    // GlobalsAA drops all its facts about a value when it hears that the value is deleted.
    auto &handle = facts.Handles.emplace_front(facts, &global);
    handle.I = facts.Handles.begin();
    handle.deleted();
}

void markLocalFunctionAddressed(llvm::GlobalsAAResult &facts) {
    facts.UnknownFunctionsWithLocalLinkage = true;
}

} // namespace irscope::internals
