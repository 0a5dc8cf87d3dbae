#include "passes/allocations/call_components.h"

#include "passes/allocations/library.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace irscope::allocations {

std::vector<CallComponent> findCallComponents(Module &module) {
    // LLVM's graph has no edge back from unknown code, and starts only at functions that such code can call.
    CallGraph graph(module);
    CallGraphNode unknown(&graph, nullptr);
    const TargetLibraryInfoImpl library(module.getTargetTriple());
    for (Function &function : module) {
        CallGraphNode *node = graph[&function];
        graph.getExternalCallingNode()->addCalledFunction(nullptr, node);
        if (!function.isDeclaration() && (!function.hasLocalLinkage() || function.hasAddressTaken()))
            unknown.addCalledFunction(nullptr, node);
        if (function.isDeclaration() || function.isInterposable())
            if (mayCallBack(function, TargetLibraryInfo(library)))
                node->addCalledFunction(nullptr, &unknown);
        for (const Instruction &instruction : instructions(function)) {
            const auto *call = dyn_cast<CallBase>(&instruction);
            if (!call || call->getCalledFunction() || call->isInlineAsm())
                continue;
            const auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCasts());
            node->addCalledFunction(nullptr, callee ? graph[callee] : &unknown);
        }
    }

    std::vector<CallComponent> components;
    DenseMap<const CallGraphNode *, unsigned> indices;
    for (auto nodes = scc_begin(&graph); !nodes.isAtEnd(); ++nodes) {
        CallComponent component{.hasCycle = nodes.hasCycle()};
        for (const CallGraphNode *node : *nodes) {
            if (Function *function = node->getFunction(); function && !function->isDeclaration())
                component.definitions.push_back(function);
            for (const auto &[call, callee] : *node)
                if (const auto index = indices.find(callee); index != indices.end())
                    component.callees.push_back(index->second);
        }
        for (const CallGraphNode *node : *nodes)
            indices[node] = components.size();
        components.push_back(std::move(component));
    }
    // A node must not be destroyed while edges lead to it.
    for (const auto &[function, node] : graph)
        node->removeAllCalledFunctions();
    return components;
}

} // namespace irscope::allocations
