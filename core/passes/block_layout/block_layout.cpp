#include "passes/block_layout/block_layout.h"

#include "passes/block_layout/steps.h"
#include "passes/remarks.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace irscope {
namespace {

using namespace block_layout;

/// Adds the unreachable blocks, as late as possible while the return stays last.
Order withDeadBlocks(const Graph &graph, const DominatorTree &dominators, Order order) {
    Order dead;
    for (const Block &block : graph.blocks())
        if (!dominators.isReachableFromEntry(block.ir))
            dead.push_back(&block);
    const bool endsInReturn = order.size() > 1 && order.back() == graph.finalBlock() && order.back()->returns;
    order.insert(endsInReturn ? order.end() - 1 : order.end(), dead.begin(), dead.end());
    return order;
}

void report(const FixUp &fixUp, const Remarks &remarks, ValueNames &names) {
    const Instruction &where = fixUp.write ? *fixUp.write : *fixUp.block->ir->getTerminator();
    const std::string block = names(*fixUp.block->ir);
    const std::string other = fixUp.other ? names(*fixUp.other->ir) : "";
    const std::string loop = fixUp.pollingLoop ? "the loop at " + names(*fixUp.pollingLoop->getHeader()) : "";
    const auto writeStays = [&](const std::string &reason) {
        remarks.missed(where, "AtomicWriteStays",
                       "left the atomic write in " + block + " where it is, although " + loop +
                           " polls for it: " + reason);
    };
    const auto breaksStay = [&](const std::string &reason) {
        remarks.missed(where, "BreakBlocksStay",
                       "left the break blocks that lead to " + other + " where they are: " + reason);
    };
    switch (fixUp.kind) {
    case FixUp::WriteMoved:
        return remarks.passed(
            where, "AtomicWriteMoved",
            "placed " + block +
                (fixUp.count > 1 ? ", in a group of " + std::to_string(fixUp.count) + " blocks," : "") +
                " after " + other + ": lanes still in " + loop + " wait for its atomic write");
    case FixUp::WriteReturns:
        return writeStays("the block returns");
    case FixUp::WriteManyExits:
        return writeStays("more than one edge leads from that loop to " + other);
    case FixUp::WriteNoPath:
        return writeStays("no single path leads back from " + other + " to that loop");
    case FixUp::BreakMoved:
        return remarks.passed(where, "BreakBlockMoved",
                              "placed the break block " + block + " after " + other +
                                  ", the loop exit it serves, so its values need not outlive the loop");
    case FixUp::BreakTooBig:
        return breaksStay(block + " has " + std::to_string(fixUp.block->size) +
                          " instructions, and the limit is " + std::to_string(maxBreakBlockSize));
    case FixUp::BreakHasBarrier:
        return breaksStay(block + " holds a barrier, which all lanes must reach together");
    case FixUp::BreakToHeader:
        return breaksStay(other + " is also entered from outside its loop");
    }
}

} // namespace

PreservedAnalyses BlockLayoutPass::run(Function &function, FunctionAnalysisManager &analyses) {
    const auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    const Graph graph(function, analyses.getResult<LoopAnalysis>(function));

    std::vector<FixUp> fixUps;
    Order order = baseOrder(graph, dominators, analyses.getResult<PostDominatorTreeAnalysis>(function));
    if (graph.hasLoops())
        order = moveBreakBlocks(graph, moveAtomicWrites(graph, dominators, order, fixUps), fixUps);
    order = withDeadBlocks(graph, dominators, std::move(order));

    const Remarks remarks(pipelineName);
    ValueNames names;
    for (const FixUp &fixUp : fixUps)
        report(fixUp, remarks, names);
    if (std::ranges::is_sorted(order, {}, &Block::index))
        return PreservedAnalyses::all();

    remarks.passed(function, "Reordered",
                   "reordered the blocks of " + names(function) + " for lanes that run in step");
    for (auto [above, block] : zip(order, drop_begin(order)))
        block->ir->moveAfter(above->ir);
    return PreservedAnalyses::none();
}

} // namespace irscope
