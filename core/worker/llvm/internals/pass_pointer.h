/// Names the owning pointers in which LLVM's pass managers hold passes, and finds the pass behind one.
#pragma once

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

/// Returns the pass behind the pointer if it is a T, else null. It goes by the class name, since the LLVM of
/// rustc has no RTTI. Compilers print template arguments differently, and the unit determines them anyway.
template <class T, class Unit, class Analyses, class... Extra>
T *as(const std::unique_ptr<llvm::detail::PassConcept<Unit, Analyses, Extra...>> &pass) {
    if constexpr (requires(T &t, Unit &unit, Analyses &analyses, Extra... extra) {
                      t.run(unit, analyses, extra...);
                  })
        if (pass && pass->name().split('<').first == T::name().split('<').first)
            return &static_cast<llvm::detail::PassModel<Unit, T, Analyses, Extra...> &>(*pass).Pass;
    return nullptr;
}

} // namespace irscope
