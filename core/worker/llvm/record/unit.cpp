#include "worker/llvm/record/unit.h"

#include "llvm_versions/ir.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>

namespace irscope {

Unit unitOf(const llvm::Any &any) {
    if (const auto *function = llvm::any_cast<const llvm::Function *>(&any))
        return {Level::Function, {*function}};
    if (const auto *loop = llvm::any_cast<const llvm::Loop *>(&any))
        return {Level::Loop, {(*loop)->getHeader()->getParent()}, (*loop)->getHeader()};
    Unit unit;
    if (const auto *scc = llvm::any_cast<const llvm::LazyCallGraph::SCC *>(&any)) {
        unit.level = Level::Scc;
        for (const llvm::LazyCallGraph::Node &node : **scc)
            unit.functions.push_back(&node.getFunction());
    }
    return unit;
}

std::string nameOf(const llvm::Function &function) {
    return function.hasName() ? function.getName().str() : versions::nameOrOperandOf(function).substr(1);
}

std::string nameOf(const Unit &unit) {
    std::string name = unit.level == Level::Module ? "[module]" : "";
    for (const llvm::Function *function : unit.functions)
        name.append(name.empty() ? "" : ",").append(nameOf(*function));
    return name;
}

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
