#include "worker/llvm/vulkan/structure.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace irscope::vulkan {
namespace {

struct Edge {
    BasicBlock *from;
    BasicBlock *to;
};

/// The blocks at which a sequence of blocks ends. Any of them may be null.
struct Exits {
    BasicBlock *merge = nullptr; ///< Of the innermost selection, if that is inside the innermost loop.
    BasicBlock *breakTarget = nullptr;
    BasicBlock *continueTarget = nullptr;

    [[nodiscard]] bool isJump(const BasicBlock *to) const {
        return to == breakTarget || to == continueTarget;
    }
    [[nodiscard]] bool has(const BasicBlock *to) const { return to == merge || isJump(to); }
};

/// The blocks that only one edge of a branch leads to.
struct Arm {
    size_t size = 0;
    std::vector<Edge> leaving; ///< Without `break` and `continue`.
};

/// Returns true if the block may wait for other invocations.
bool hasBarrier(const BasicBlock &block) {
    return any_of(block, [](const Instruction &instruction) {
        const auto *call = dyn_cast<CallInst>(&instruction);
        return call && call->isConvergent();
    });
}

/// Makes an inner loop of the back edges that no barrier precedes. The optimiser may have joined two loops
/// at their headers, and invocations whose iteration counts differ must reconverge before the barrier.
void splitBackEdgesWithoutBarrier(Function &function) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    std::vector<std::pair<BasicBlock *, SmallVector<BasicBlock *>>> splits;
    for (const Loop *loop : loops.getLoopsInPreorder()) {
        SmallSetVector<BasicBlock *, 16> later(
            from_range,
            make_filter_range(loop->blocks(), [](BasicBlock *block) { return hasBarrier(*block); }));
        for (size_t next = 0; next < later.size(); ++next)
            for (BasicBlock *successor : successors(later[next]))
                if (loop->contains(successor) && successor != loop->getHeader())
                    later.insert(successor);
        SmallVector<BasicBlock *> outer;
        copy_if(predecessors(loop->getHeader()), std::back_inserter(outer),
                [&](BasicBlock *source) { return !loop->contains(source) || later.contains(source); });
        if (!later.empty() && outer.size() < pred_size(loop->getHeader()))
            splits.emplace_back(loop->getHeader(), std::move(outer));
    }
    for (const auto &[header, outer] : splits)
        SplitBlockPredecessors(header, outer, ".outer");
}

class Structurer {
public:
    explicit Structurer(Function &function) : function_(function), builder_(function.getContext()) {}

    std::optional<std::vector<StructuredBlock>> run() {
        EliminateUnreachableBlocks(function_);
        for (BasicBlock &block : function_) {
            if (block.getUniqueSuccessor())
                ConstantFoldTerminator(&block);
            if (!isa<BranchInst, ReturnInst, UnreachableInst>(block.getTerminator()))
                return std::nullopt;
        }
        splitBackEdgesWithoutBarrier(function_);
        const DominatorTree dominators(function_);
        LoopInfo loops(dominators);
        ReversePostOrderTraversal<Function *> blocks(&function_);
        if (containsIrreducibleCFG<BasicBlock *>(blocks, loops))
            return std::nullopt;
        for (unsigned rank = 0; BasicBlock *block : blocks)
            ranks_[block] = rank++;

        // Without phis, edges can be redirected freely.
        for (BasicBlock *block : blocks)
            while (auto *phi = dyn_cast<PHINode>(&block->front())) {
                const std::string name = phi->getName().str();
                keepSlot(DemotePHIToStack(phi), name);
            }
        const SmallVector<Loop *, 4> outerFirst = loops.getLoopsInPreorder();
        for (Loop *loop : reverse(outerFirst))
            structureLoop(*loop, loops);
        structureSequence(&function_.getEntryBlock(), {});
        restoreSsa();
        return std::move(order_);
    }

private:
    void keepSlot(AllocaInst *slot, const std::string &name) {
        if (!slot)
            return;
        slot->setName(name);
        slots_.push_back(slot);
    }

    /// Makes a block, and leaves the builder in it.
    BasicBlock *startBlock(const Twine &name) {
        BasicBlock *block = BasicBlock::Create(function_.getContext(), name, &function_);
        builder_.SetInsertPoint(block);
        return block;
    }

    static void redirect(const Edge &edge, BasicBlock *to) {
        edge.from->getTerminator()->replaceSuccessorWith(edge.to, to);
    }

    /// Puts a new block on the edge, and leaves the builder before its branch to `to`.
    BasicBlock *splitEdge(const Edge &edge, BasicBlock *to) {
        BasicBlock *block = startBlock("edge");
        builder_.SetInsertPoint(builder_.CreateBr(to));
        redirect(edge, block);
        return block;
    }

    /// Sends the edges through one new block, which it returns. The blocks that it makes on the edges are
    /// added to `before`, and those from the returned block on to `after`.
    BasicBlock *join(ArrayRef<Edge> edges, std::vector<BasicBlock *> &before,
                     std::vector<BasicBlock *> &after) {
        SmallVector<BasicBlock *> targets;
        for (const Edge &edge : edges)
            if (!is_contained(targets, edge.to))
                targets.push_back(edge.to);
        // A target that another target leads to is tested later, which saves a second variable.
        sort(targets, [&](BasicBlock *a, BasicBlock *b) {
            return ranks_.lookup_or(a, ~0U) < ranks_.lookup_or(b, ~0U);
        });
        BasicBlock *merge = after.emplace_back(startBlock("merge"));
        if (targets.size() <= 1) {
            if (targets.empty())
                builder_.CreateUnreachable();
            else
                builder_.CreateBr(targets.front());
            for (const Edge &edge : edges)
                redirect(edge, merge);
            return merge;
        }

        const bool isFlag = targets.size() == 2;
        Type *type = isFlag ? builder_.getInt1Ty() : builder_.getInt32Ty();
        auto *slot =
            slots_.emplace_back(new AllocaInst(type, 0, "target", function_.getEntryBlock().begin()));
        Value *chosen = builder_.CreateLoad(type, slot);
        for (unsigned index = 0; index + 1 < targets.size(); ++index) {
            const bool isLast = index + 2 == targets.size();
            BasicBlock *rest =
                isLast
                    ? targets.back()
                    : after.emplace_back(BasicBlock::Create(function_.getContext(), "dispatch", &function_));
            builder_.CreateCondBr(isFlag ? chosen : builder_.CreateICmpEQ(chosen, builder_.getInt32(index)),
                                  targets[index], rest);
            builder_.SetInsertPoint(rest);
        }
        for (const Edge &edge : edges) {
            const auto index = uint64_t(find(targets, edge.to) - targets.begin());
            before.push_back(splitEdge(edge, merge));
            builder_.CreateStore(ConstantInt::get(type, isFlag ? index == 0 : index), slot);
        }
        return merge;
    }

    /// Gives the loop a header of its own, one back edge and one exit block. Call it for inner loops first.
    void structureLoop(Loop &loop, LoopInfo &loops) {
        BasicBlock *first = loop.getHeader();
        const SmallVector<BasicBlock *> sources(predecessors(first));
        BasicBlock *header = startBlock("loop");
        builder_.CreateBr(first);
        BasicBlock *latch = startBlock("continue");
        builder_.CreateBr(header);
        for (BasicBlock *source : sources)
            redirect({source, first}, loop.contains(source) ? latch : header);
        const unsigned rank = ranks_.lookup(first);
        ranks_[header] = rank;
        loop.addBasicBlockToLoop(header, loops);
        loop.addBasicBlockToLoop(latch, loops);

        std::vector<Edge> exits;
        for (BasicBlock *block : loop.blocks())
            for (BasicBlock *to : successors(block))
                if (!loop.contains(to))
                    exits.push_back({block, to});
        std::vector<BasicBlock *> added;
        loops_[header] = {header, join(exits, added, added), latch};
        if (Loop *outer = loop.getParentLoop())
            for (BasicBlock *block : added)
                outer->addBasicBlockToLoop(block, loops);
    }

    Arm armOf(const Edge &start, const Exits &exits) const {
        Arm arm;
        DenseMap<BasicBlock *, unsigned> arrivals;
        SmallPtrSet<BasicBlock *, 16> inside;
        std::vector<Edge> edges{start};
        for (size_t next = 0; next < edges.size(); ++next) {
            BasicBlock *to = edges[next].to;
            // The back edge of an inner loop counts as having arrived.
            if (exits.has(to) || ++arrivals[to] + unsigned(loops_.contains(to)) != pred_size(to))
                continue;
            inside.insert(to);
            for (BasicBlock *successor : successors(to))
                edges.push_back({to, successor});
        }
        arm.size = inside.size();
        copy_if(edges, std::back_inserter(arm.leaving),
                [&](const Edge &edge) { return !inside.contains(edge.to) && !exits.isJump(edge.to); });
        return arm;
    }

    /// Returns the merge block of the selection that the block's branch starts.
    BasicBlock *structureSelection(BasicBlock *header, const Exits &exits) {
        const Instruction &branch = *header->getTerminator();
        std::array<Arm, 2> arms;
        for (unsigned side = 0; side < 2; ++side) {
            if (BasicBlock *to = branch.getSuccessor(side); exits.isJump(to))
                splitEdge({header, to}, to);
            arms[side] = armOf({header, branch.getSuccessor(side)}, exits);
        }
        std::vector<Edge> leaving = arms[0].leaving;
        append_range(leaving, arms[1].leaving);
        // If one arm never comes back, the other follows the selection instead of nesting in it.
        if (arms[0].leaving.empty() || arms[1].leaving.empty()) {
            const bool isSecond = leaving.empty() ? arms[1].size >= arms[0].size : arms[0].leaving.empty();
            leaving = {{header, branch.getSuccessor(isSecond)}};
        }
        BasicBlock *target = leaving.front().to;
        if (!exits.has(target) && pred_size(target) == leaving.size() &&
            all_of(leaving, [&](const Edge &edge) { return edge.to == target; }))
            return target;
        std::vector<BasicBlock *> added;
        return join(leaving, added, added);
    }

    void structureSequence(BasicBlock *block, const Exits &exits) {
        while (block && !exits.has(block)) {
            if (const auto found = loops_.find(block); found != loops_.end()) {
                const StructuredBlock loop = order_.emplace_back(found->second);
                structureSequence(block->getSingleSuccessor(), {nullptr, loop.merge, loop.continueTarget});
                order_.push_back({loop.continueTarget});
                block = loop.merge;
            } else if (succ_size(block) == 2) {
                BasicBlock *merge = structureSelection(block, exits);
                order_.push_back({block, merge});
                for (BasicBlock *arm : successors(block))
                    structureSequence(arm, {merge, exits.breakTarget, exits.continueTarget});
                block = merge;
            } else {
                order_.push_back({block});
                block = block->getSingleSuccessor();
            }
        }
    }

    void restoreSsa() {
        DominatorTree dominators(function_);
        std::vector<Instruction *> undominating;
        for (Instruction &instruction : instructions(function_))
            if (!instruction.getType()->isTargetExtTy() && !all_of(instruction.uses(), [&](const Use &use) {
                    return dominators.dominates(&instruction, use);
                }))
                undominating.push_back(&instruction);
        for (Instruction *instruction : undominating)
            keepSlot(DemoteRegToStack(*instruction), instruction->getName().str());
        PromoteMemToReg(slots_, dominators);
    }

    Function &function_;
    IRBuilder<> builder_;
    DenseMap<BasicBlock *, unsigned> ranks_; ///< Positions in the original reverse post-order.
    DenseMap<BasicBlock *, StructuredBlock> loops_;
    std::vector<AllocaInst *> slots_;
    std::vector<StructuredBlock> order_;
};

} // namespace

std::optional<std::vector<StructuredBlock>> structure(Function &function) {
    return Structurer(function).run();
}

} // namespace irscope::vulkan
