#include "worker/llvm/record/unit.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PassInstrumentation.h>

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
    return function.hasName() ? function.getName().str() : function.getNameOrAsOperand().substr(1);
}

std::string nameOf(const Unit &unit) {
    std::string name = unit.level == Level::Module ? "[module]" : "";
    for (const llvm::Function *function : unit.functions)
        name.append(name.empty() ? "" : ",").append(nameOf(*function));
    return name;
}

} // namespace irscope
