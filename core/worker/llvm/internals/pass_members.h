/// Gives access to the private members of LLVM's pass managers, adaptors and passes. LLVM has no way to ask
/// them what they hold.
#pragma once

#include "llvm_versions/passes.h"
#include "worker/llvm/internals/pass_pointer.h"

#include <llvm/Transforms/Coroutines/CoroConditionalWrapper.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/Inliner.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Vectorize/VectorCombine.h>

namespace llvm {
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace irscope::internals {

using versions::ExtraUnswitchPasses;
using versions::ExtraVectorPasses;

std::vector<ModulePass> &passesOf(llvm::ModulePassManager &manager);
std::vector<SccPass> &passesOf(llvm::CGSCCPassManager &manager);
std::vector<FunctionPass> &passesOf(llvm::FunctionPassManager &manager);
/// Empties the manager, and returns its loop passes and loop-nest passes in the order in which they run.
std::vector<AnyPass> takePasses(llvm::LoopPassManager &manager);
/// Appends a loop pass or a loop-nest pass.
void addPass(llvm::LoopPassManager &manager, AnyPass pass);

// These return the pass or the pass manager that an adaptor or a wrapper runs.
FunctionPass &contentsOf(llvm::ModuleToFunctionPassAdaptor &adaptor);
SccPass &contentsOf(llvm::ModuleToPostOrderCGSCCPassAdaptor &adaptor);
FunctionPass &contentsOf(llvm::CGSCCToFunctionPassAdaptor &adaptor);
SccPass &contentsOf(llvm::DevirtSCCRepeatedPass &repeater);
LoopPass &contentsOf(llvm::FunctionToLoopPassAdaptor &adaptor);
llvm::ModulePassManager &contentsOf(llvm::CoroConditionalWrapper &wrapper);
llvm::FunctionPassManager &contentsOf(ExtraVectorPasses &wrapper);
llvm::LoopPassManager &contentsOf(ExtraUnswitchPasses &wrapper);

/// Returns loop-simplify and lcssa, which the adaptor runs before it visits the loops.
std::vector<FunctionPass> &setUpPassesOf(llvm::FunctionToLoopPassAdaptor &adaptor);
void setLoopNestMode(llvm::FunctionToLoopPassAdaptor &adaptor, bool visitsOnlyOutermostLoops);

/// Moves the wrapper's passes into the adaptors that it prints as, and gives each inliner its own advisor
/// with the wrapper's thresholds. Returns nothing, and changes nothing, unless the advisor is LLVM's default.
std::optional<llvm::ModulePassManager> unwrap(llvm::ModuleInlinerWrapperPass &wrapper, llvm::Module &module,
                                              llvm::FunctionAnalysisManager &analyses);
/// Returns the threshold that `unwrap` gave to the inliner, if it gave one.
std::optional<int> thresholdOf(const llvm::InlinerPass &inliner);

[[nodiscard]] llvm::TargetMachine *machineOf(const llvm::PassBuilder &builder);
/// Makes `from` also call the callbacks for passes that `to` has by then, after calling `prepare`. So
/// `prepare` can register them, which it could not do with `from` while that is calling its own.
void forwardCallbacks(llvm::PassInstrumentationCallbacks &from, llvm::PassInstrumentationCallbacks &to,
                      const std::function<void(const llvm::Any &unit)> &prepare);

// These return settings that a pass does not print.
int optLevelOf(const llvm::LoopFullUnrollPass &pass);
bool triesEarlyFoldsOnly(const llvm::VectorCombinePass &pass);
bool insertsLifetimeMarkers(const llvm::AlwaysInlinerPass &pass);
bool dropsDereferenceable(const versions::DropAssumes &pass);

} // namespace irscope::internals
