/// Takes LLVM's pass managers apart into single passes, and puts passes together again in any order.
///
/// Printing a preset and parsing the text does not give the preset back: inlining thresholds, the level of
/// full unrolling and more have no spelling. Reusing the very objects that LLVM built loses nothing.
#pragma once

#include "model/pass_tree.h"
#include "worker/llvm/pipeline/pass_tag.h"

#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

#include <variant>

namespace irscope {

template <class... Signature>
using PassPointer = std::unique_ptr<llvm::detail::PassConcept<Signature...>>;
using ModulePass = PassPointer<llvm::Module, llvm::ModuleAnalysisManager>;
using SccPass = PassPointer<llvm::LazyCallGraph::SCC, llvm::CGSCCAnalysisManager, llvm::LazyCallGraph &,
                            llvm::CGSCCUpdateResult &>;
using FunctionPass = PassPointer<llvm::Function, llvm::FunctionAnalysisManager>;
using LoopPass = PassPointer<llvm::Loop, llvm::LoopAnalysisManager, llvm::LoopStandardAnalysisResults &,
                             llvm::LPMUpdater &>;
using NestPass = PassPointer<llvm::LoopNest, llvm::LoopAnalysisManager, llvm::LoopStandardAnalysisResults &,
                             llvm::LPMUpdater &>;
using AnyPass = std::variant<ModulePass, SccPass, FunctionPass, LoopPass, NestPass>;

/// A pass object. A container's children are beside it here, not inside it.
struct BuiltPass {
    AnyPass object;
    std::optional<Level> inner; ///< Set for containers.
    std::vector<BuiltPass> children;
    std::string hiddenOptions;
    /// If the inliner's wrapper starts with this pass: how many passes it holds, this one included.
    std::size_t wrapped = 0;

    // What its steps will be known by.
    NodeId node{};
    std::string name;

    [[nodiscard]] Level level() const {
        return Level(std::min<std::size_t>(object.index(), number(Level::Loop)));
    }
};

/// What an inliner needs to carry its own thresholds with it.
struct InliningScope {
    llvm::Module &module;
    llvm::FunctionAnalysisManager &analyses;
};

std::vector<BuiltPass> splitIntoPasses(llvm::ModulePassManager &manager, const InliningScope &scope);
std::vector<BuiltPass> splitIntoPasses(llvm::CGSCCPassManager &manager, const InliningScope &scope);
std::vector<BuiltPass> splitIntoPasses(llvm::FunctionPassManager &manager, const InliningScope &scope);
std::vector<BuiltPass> splitIntoPasses(llvm::LoopPassManager &manager, const InliningScope &scope);

/// Is called in place of a loop adaptor, with its function, and of a walk of the call graph, with null. `run`
/// runs the adaptor, and may be called again.
using AdaptorHook = std::function<llvm::PreservedAnalyses(const llvm::Function *loopsOf,
                                                          llvm::function_ref<llvm::PreservedAnalyses()> run)>;

using DeadFunctionHook = std::function<void(llvm::Function &)>;

struct PipelineHooks {
    Bypass bypass;
    AdaptorHook runAdaptor;
    /// Is called before each round of `devirt`, with its SCC. True asks for another round after this one.
    std::function<bool(const llvm::Any &scc)> beginRound;
    /// Is told of each function that an SCC pass has left for LLVM to erase at the end of the walk.
    DeadFunctionHook markDead;
};

/// Their places follow those that `tags` has already.
llvm::ModulePassManager assemble(std::vector<BuiltPass> passes, PassTags &tags, const PipelineHooks &hooks);

} // namespace irscope
