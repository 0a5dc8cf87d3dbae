#include "worker/llvm/internals/layout_check.h"

#include "llvm_versions/ir.h"
#include "worker/llvm/internals/ir_members.h"
#include "worker/llvm/internals/pass_members.h"

#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include <stdexcept>

namespace irscope::internals {
namespace {

void require(bool holds, const char *member) {
    if (!holds)
        throw std::runtime_error(member);
}

/// Returns the T that `member` must hold.
template <class T, class Pointer>
T &expect(const Pointer &pass, const char *member) {
    T *found = as<T>(pass);
    require(found != nullptr, member);
    return *found;
}

/// Returns the pass at `index` in the manager, which must be a T.
template <class T, class Manager>
T &passAt(Manager &manager, std::size_t index) {
    require(index < passesOf(manager).size(), "PassManager::Passes");
    return expect<T>(passesOf(manager)[index], "PassManager::Passes");
}

void checkLoopPasses(llvm::FunctionToLoopPassAdaptor &adaptor) {
    const std::vector<FunctionPass> &setUp = setUpPassesOf(adaptor);
    require(setUp.size() == 2 && as<llvm::LoopSimplifyPass>(setUp[0]) && as<llvm::LCSSAPass>(setUp[1]),
            "FunctionToLoopPassAdaptor::LoopCanonicalizationFPM");
    require(!adaptor.isLoopNestMode(), "FunctionToLoopPassAdaptor::LoopNestMode");
    const std::vector<AnyPass> passes =
        takePasses(expect<llvm::LoopPassManager>(contentsOf(adaptor), "FunctionToLoopPassAdaptor::Pass"));
    require(passes.size() == 2 && std::holds_alternative<NestPass>(passes[1]),
            "LoopPassManager::IsLoopNestPass");
    const auto &unroll =
        expect<llvm::LoopFullUnrollPass>(std::get<LoopPass>(passes[0]), "LoopPassManager::LoopPasses");
    require(optLevelOf(unroll) == 2, "LoopFullUnrollPass::OptLevel");
}

/// Checks the passes that not every version of LLVM can parse.
void checkNewerPasses() {
    llvm::PassBuilder builder;
    versions::registerWrappers(builder);
    llvm::FunctionPassManager function;
    const auto parses = [&](const char *text) {
        function = llvm::FunctionPassManager();
        return !llvm::errorToBool(builder.parsePassPipeline(function, text));
    };
    if (parses("drop-unnecessary-assumes"))
        require(!dropsDereferenceable(passAt<versions::DropAssumes>(function, 0)),
                "DropUnnecessaryAssumesPass::DropDereferenceable");
    require(parses("extra-vector-passes,loop(extra-simple-loop-unswitch-passes)"),
            "PassBuilder's table of passes");
    require(contentsOf(passAt<ExtraVectorPasses>(function, 0)).isEmpty(),
            "ExtraFunctionPassManager::InnerFPM");
    const std::vector<AnyPass> passes = takePasses(expect<llvm::LoopPassManager>(
        contentsOf(passAt<llvm::FunctionToLoopPassAdaptor>(function, 1)), "FunctionToLoopPassAdaptor::Pass"));
    auto &extra =
        expect<ExtraUnswitchPasses>(std::get<LoopPass>(passes.at(0)), "LoopPassManager::LoopPasses");
    require(contentsOf(extra).isEmpty(), "ExtraLoopPassManager::InnerLPM");
}

void checkPassManagers() {
    llvm::ModulePassManager top;
    require(!llvm::errorToBool(llvm::PassBuilder().parsePassPipeline(
                top, "function(vector-combine,loop(loop-unroll-full,no-op-loopnest)),"
                     "coro-cond(always-inline),cgscc(devirt<1>(function(no-op-function)))")),
            "PassBuilder's table of passes");
    auto &function = expect<llvm::FunctionPassManager>(
        contentsOf(passAt<llvm::ModuleToFunctionPassAdaptor>(top, 0)), "ModuleToFunctionPassAdaptor::Pass");
    require(!triesEarlyFoldsOnly(passAt<llvm::VectorCombinePass>(function, 0)),
            "VectorCombinePass::TryEarlyFoldsOnly");
    checkLoopPasses(passAt<llvm::FunctionToLoopPassAdaptor>(function, 1));

    llvm::ModulePassManager &conditional = contentsOf(passAt<llvm::CoroConditionalWrapper>(top, 1));
    require(passesOf(conditional).size() == 1, "CoroConditionalWrapper::PM");
    require(insertsLifetimeMarkers(passAt<llvm::AlwaysInlinerPass>(conditional, 0)),
            "AlwaysInlinerPass::InsertLifetime");

    auto &scc =
        expect<llvm::CGSCCPassManager>(contentsOf(passAt<llvm::ModuleToPostOrderCGSCCPassAdaptor>(top, 2)),
                                       "ModuleToPostOrderCGSCCPassAdaptor::Pass");
    auto &repeated = expect<llvm::CGSCCPassManager>(contentsOf(passAt<llvm::DevirtSCCRepeatedPass>(scc, 0)),
                                                    "DevirtSCCRepeatedPass::Pass");
    expect<llvm::FunctionPassManager>(contentsOf(passAt<llvm::CGSCCToFunctionPassAdaptor>(repeated, 0)),
                                      "CGSCCToFunctionPassAdaptor::Pass");
}

void checkBuilder() {
    llvm::PassInstrumentationCallbacks from;
    llvm::PassInstrumentationCallbacks to;
    const llvm::PassBuilder builder(nullptr, {}, std::nullopt, &from);
    require(!machineOf(builder), "PassBuilder::TM");
    forwardCallbacks(from, to, [](const llvm::Any &) {});
    require(to.getPassNameForClassName("LCSSAPass") == "lcssa",
            "PassInstrumentationCallbacks::ClassToPassName");

    const llvm::Triple triple("x86_64-linux-gnu");
    llvm::TargetLibraryInfoImpl tables(triple);
    tables.disableAllFunctions();
    llvm::TargetLibraryInfoWrapperPass library(tables);
    require(!llvm::TargetLibraryInfo(tablesOf(library, triple)).has(llvm::LibFunc_malloc),
            "TargetLibraryInfoWrapperPass::TLA");
}

void checkInliner(llvm::Module &module) {
    constexpr int threshold = 123;
    llvm::FunctionAnalysisManager analyses;
    llvm::InlineParams parameters; // getInlineParams would take the compiler's -inline-threshold.
    parameters.DefaultThreshold = threshold;
    llvm::ModuleInlinerWrapperPass wrapper(parameters, /*MandatoryFirst=*/false, {},
                                           llvm::InliningAdvisorMode::Default, /*MaxDevirtIterations=*/1);
    require(passesOf(wrapper.getPM()).size() == 1, "ModuleInlinerWrapperPass::PM");
    const auto &inliner = passAt<llvm::InlinerPass>(wrapper.getPM(), 0);
    require(!thresholdOf(inliner), "InlinerPass::OwnedAdvisor");
    auto passes = unwrap(wrapper, module, analyses).value_or(llvm::ModulePassManager());
    require(passesOf(passes).size() == 1, "ModuleInlinerWrapperPass::Mode, MPM or AfterCGMPM");
    require(thresholdOf(inliner) == threshold, "ModuleInlinerWrapperPass::Params");
    expect<llvm::DevirtSCCRepeatedPass>(
        contentsOf(passAt<llvm::ModuleToPostOrderCGSCCPassAdaptor>(passes, 0)),
        "ModuleInlinerWrapperPass::MaxDevirtIterations");
}

/// Fills the module with the IR that the other checks use.
void checkParser(llvm::Module &module) {
    constexpr llvm::StringLiteral text = "@number = internal global i32 0\n"
                                         "@pointer = internal global ptr null\n"
                                         "define void @f(%named %a, %0 %b) { ret void }\n"
                                         "define void @leaf() { ret void }\n"
                                         "define void @caller() { call void @leaf() ret void }\n";
    llvm::LLVMContext &context = module.getContext();
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
    llvm::SMDiagnostic error;
    llvm::LLParser parser(text, sources, error, &module, nullptr, context);
    llvm::Type *const field = llvm::Type::getInt32Ty(context);
    addKnownTypes(parser,
                  std::array{llvm::StructType::create("named", field), llvm::StructType::create("", field)});
    require(!parser.Run(/*UpgradeDebugInfo=*/false), "LLParser::NamedTypes or NumberedTypes");
}

void checkSymbolTable(llvm::Function &function) {
    const auto [names, hashes] = bucketsOf(*function.getValueSymbolTable());
    const auto name = std::ranges::find(names, function.getArg(0)->getValueName());
    require(name != names.end(), "ValueSymbolTable::vmap");
    require(hashes[name - names.begin()] == llvm::StringMapImpl::hash("a"), "StringMapImpl::TheTable");
    function.getArg(1)->setName("a");
    function.getArg(1)->setName("b");
    lastSuffixOf(*function.getValueSymbolTable()) = 0;
    function.getArg(1)->setName("a");
    require(function.getArg(1)->getName() == "a1", "ValueSymbolTable::LastUnique");
}

void checkGlobalsAa(llvm::Module &module) {
    const llvm::TargetLibraryInfoImpl tables(versions::tripleOf(module));
    const llvm::TargetLibraryInfo library(tables);
    llvm::CallGraph calls(module);
    llvm::GlobalsAAResult facts = llvm::GlobalsAAResult::analyzeModule(
        module, [&](llvm::Function &) -> auto & { return library; }, calls);
    llvm::GlobalValue *number = module.getNamedValue("number");
    require(isNeverAddressed(facts, number), "GlobalsAAResult::NonAddressTakenGlobals");
    require(isIndirect(facts, module.getNamedValue("pointer")) && !isIndirect(facts, number),
            "GlobalsAAResult::IndirectGlobals");

    llvm::AAResults results(library);
    llvm::SimpleAAQueryInfo query(results);
    const auto *call = llvm::cast<llvm::CallBase>(&module.getFunction("caller")->front().front());
    const auto location = llvm::MemoryLocation::getAfter(number);
    const llvm::ModRefInfo before = facts.getModRefInfo(call, location, query);
    markLocalFunctionAddressed(facts);
    require(facts.getModRefInfo(call, location, query) != before,
            "GlobalsAAResult::UnknownFunctionsWithLocalLinkage");
    forget(facts, *number);
    require(!isNeverAddressed(facts, number), "GlobalsAAResult::Handles");
}

} // namespace

std::optional<Failure> checkLayout() {
    try {
        llvm::LLVMContext context;
        llvm::Module module("", context);
        checkPassManagers();
        checkNewerPasses();
        checkBuilder();
        checkInliner(module);
        checkParser(module);
        checkSymbolTable(*module.getFunction("f"));
        checkGlobalsAa(module);
        return std::nullopt;
    } catch (const std::runtime_error &member) {
        return Failure{std::string("the loaded libLLVM does not have llvm::") + member.what() +
                           " as irscope assumes from LLVM " LLVM_VERSION_STRING
                           ". Build irscope, or its recorder, again with the headers of this libLLVM",
                       Failure::Kind::CompilerCrash};
    }
}

} // namespace irscope::internals
