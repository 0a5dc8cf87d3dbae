/// Splits LLVM's pass managers into single pass objects, and assembles pass objects in any order.
///
/// Printing a preset and parsing the text does not restore the preset: inlining thresholds, the level of full
/// unrolling and more have no pipeline syntax. Reusing the objects that LLVM built loses nothing.
#pragma once

#include "model/pass_tree.h"
#include "worker/llvm/internals/pass_pointer.h"
#include "worker/llvm/record/pass_tracker.h"

namespace irscope {

/// An LLVM pass object. A container's passes are held in `children`, not inside `object`.
struct BuiltPass {
    AnyPass object;
    std::optional<Level> inner; ///< The level of the children. Set only for containers.
    std::vector<BuiltPass> children;
    std::string hiddenOptions;
    /// The number of passes in the ModuleInlinerWrapperPass that starts with this pass; otherwise 0.
    std::size_t wrapped = 0;

    // The node and name that identify this pass's steps.
    NodeId node{};
    std::string name;

    [[nodiscard]] Level level() const {
        return Level(std::min<std::size_t>(object.index(), number(Level::Loop)));
    }
};

/// What is needed to give an inliner its own InlineAdvisor, which holds its thresholds.
struct InliningScope {
    llvm::Module &module;
    llvm::FunctionAnalysisManager &analyses;
};

template <class Manager>
std::vector<BuiltPass> splitIntoPasses(Manager &manager, const InliningScope &scope);
std::vector<BuiltPass> splitIntoPasses(llvm::LoopPassManager &manager, const InliningScope &scope);

/// A callback that runs in place of a loop adaptor (`loopsOf` is its function) or of the CGSCC adaptor
/// (`loopsOf` is null). `run` runs the adaptor, and may be called more than once.
using AdaptorHook = std::function<llvm::PreservedAnalyses(const llvm::Function *loopsOf,
                                                          llvm::function_ref<llvm::PreservedAnalyses()> run)>;

/// A callback that returns true to skip a pass on a unit. Unlike OptPassGate, it can skip required passes.
using Bypass = std::function<bool(const PassTag &, const llvm::Any &unit)>;

using DeadFunctionHook = std::function<void(llvm::Function &)>;

struct PipelineHooks {
    Bypass bypass;
    AdaptorHook runAdaptor;
    /// Called before each round of `devirt` on an SCC. Returns true to force another round after this one.
    std::function<bool(const llvm::Any &scc)> beginRound;
    /// Called for each function that an SCC pass leaves for LLVM to erase at the end of the call-graph walk.
    DeadFunctionHook markDead;
};

/// Builds a pass manager from the passes, and lists them in `layout`. Their indices start at `passCount`,
/// which is advanced.
llvm::ModulePassManager assemble(std::vector<BuiltPass> passes, PassLayout &layout, std::uint32_t &passCount,
                                 const PipelineHooks &hooks);

} // namespace irscope
