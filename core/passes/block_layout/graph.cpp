#include "passes/block_layout/steps.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace irscope::block_layout {
namespace {

bool isBarrier(const Instruction &instruction) {
    if (!isa<CallInst, InvokeInst>(instruction))
        return false;
    const auto &call = cast<CallBase>(instruction);
    return call.isConvergent() || genIsaName(call) == "threadgroupbarrier";
}

} // namespace

Graph::Graph(Function &function, const LoopInfo &loops)
    : blocks_(function.size()), hasLoops_(!loops.empty()) {
    for (auto [index, ir] : enumerate(function)) {
        blocks_[index] = {
            .ir = &ir,
            .index = static_cast<unsigned>(index),
            .loop = loops.getLoopFor(&ir),
            .size = static_cast<unsigned>(count_if(
                ir, [](const Instruction &instruction) { return !isa<PseudoProbeInst>(instruction); })),
            .hasBarrier = any_of(ir, isBarrier),
            .returns = isa<ReturnInst>(ir.getTerminator()),
        };
        byIr_[&ir] = &blocks_[index];
    }
    for (Block &block : blocks_)
        for (const BasicBlock *ir : successors(block.ir)) {
            Block *successor = byIr_.lookup(ir);
            block.successors.push_back(successor);
            successor->predecessors.push_back(&block);
        }
}

const Block *Graph::finalBlock() const {
    const Block *lastExit = nullptr;
    for (const Block &block : reverse(blocks_)) {
        if (block.returns)
            return &block;
        if (!lastExit && block.successors.empty())
            lastExit = &block;
    }
    return lastExit;
}

StringRef genIsaName(const CallBase &call) {
    const auto *callee = dyn_cast<Function>(call.getCalledOperand());
    StringRef name = callee && isa<CallInst>(call) ? callee->getName() : "";
    return name.consume_front("llvm.genx.GenISA.") ? name.split('.').first : "";
}

} // namespace irscope::block_layout
