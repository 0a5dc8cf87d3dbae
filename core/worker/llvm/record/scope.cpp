#include "worker/llvm/record/scope.h"

#include <llvm/IR/Module.h>

namespace irscope {

Scope scopeAfter(llvm::StringRef pass, Level level, bool claimsChange, const llvm::Module &module) {
    // Checking the whole function after every loop pass takes quadratic time. These passes report a change as
    // soon as they build anything, so they leave no traces of an attempt that they gave up.
    static constexpr llvm::StringLiteral reportEveryChange[] = {
        "licm",        "loop-deletion",    "loop-idiom",       "loop-instsimplify",
        "loop-rotate", "loop-simplifycfg", "loop-unroll-full", "simple-loop-unswitch"};

    // The Attributor wraps and copies functions outside its SCC, and does not always report it.
    if (level == Level::Module || pass.contains("attributor"))
        return Scope::Module;
    // OpenMPOpt starts by giving attributes to all functions of the OpenMP runtime, and does not report it.
    if (pass.starts_with("openmp-opt") && module.getModuleFlag("openmp"))
        return claimsChange ? Scope::Module : Scope::Globals;
    if (claimsChange)
        return level == Level::Scc ? Scope::CallGraph : Scope::Unit;
    return level == Level::Loop && llvm::is_contained(reportEveryChange, pass) ? Scope::Loop
                                                                               : Scope::IdleUnit;
}

} // namespace irscope
