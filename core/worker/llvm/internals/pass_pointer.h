/// Names the owning pointers in which LLVM's pass managers hold passes, and finds the pass behind one.
#pragma once

#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

#include <cstring>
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

/// Polly, and a plugin built with -fno-rtti, have a null pointer where the Itanium C++ ABI puts an object's
/// type, just before its virtual functions. dynamic_cast crashes on that.
inline bool hasTypeInfo(const void *polymorphic) {
    const void *const *virtualTable = nullptr;
    std::memcpy(static_cast<void *>(&virtualTable), polymorphic, sizeof virtualTable);
    return virtualTable[-1] != nullptr;
}

/// Returns the pass behind the pointer if it is a T, else null.
template <class T, class Unit, class Analyses, class... Extra>
T *as(const std::unique_ptr<llvm::detail::PassConcept<Unit, Analyses, Extra...>> &pass) {
    if constexpr (requires(T &t, Unit &unit, Analyses &analyses, Extra... extra) {
                      t.run(unit, analyses, extra...);
                  })
        if (pass && hasTypeInfo(pass.get()))
            if (auto *model =
                    dynamic_cast<llvm::detail::PassModel<Unit, T, Analyses, Extra...> *>(pass.get()))
                return &model->Pass;
    return nullptr;
}

} // namespace irscope
