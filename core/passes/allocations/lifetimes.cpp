#include "passes/allocations/lifetimes.h"

#include "passes/allocations/markers.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>

using namespace llvm;

namespace irscope::allocations {
namespace {

/// Paths beyond this number share one node, which keeps the graph linear and only lengthens lifetimes.
constexpr unsigned maxNodesPerBlock = 16;

/// A phi, and the constant that it has on a path.
using KnownPhi = std::pair<const PHINode *, const ConstantInt *>;

const Value *conditionOf(const BasicBlock &block) {
    if (const auto *choice = dyn_cast<SwitchInst>(block.getTerminator()))
        return choice->getCondition();
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    return branch && branch->isConditional() ? branch->getCondition() : nullptr;
}

/// The phis that decide a branch, directly or through other phis.
class BranchPhis {
public:
    explicit BranchPhis(const Function &function) {
        SmallVector<const Value *> work;
        // A block's own condition comes first, since only one phi of each block is followed.
        for (const BasicBlock &block : function) {
            const auto *phi = dyn_cast_or_null<PHINode>(conditionOf(block));
            if (phi && phi->getParent() == &block)
                work.push_back(phi);
        }
        for (const BasicBlock &block : function)
            work.push_back(conditionOf(block));
        for (size_t i = 0; i < work.size(); ++i) {
            const auto *phi = dyn_cast_or_null<PHINode>(work[i]);
            if (!phi || !phis_.try_emplace(phi->getParent(), phi).second)
                continue;
            for (const Use &use : phi->incoming_values()) {
                incoming_[{phi->getIncomingBlock(use), phi->getParent()}] = use;
                work.push_back(use);
            }
        }
    }

    [[nodiscard]] KnownPhi across(const BasicBlock &from, const BasicBlock &to, KnownPhi known) const {
        if (const PHINode *phi = phis_.lookup(&to)) {
            const Value *value = incoming_.lookup({&from, &to});
            if (const auto *constant = dyn_cast<ConstantInt>(value))
                return {phi, constant};
            return value == known.first ? KnownPhi{phi, known.second} : KnownPhi{};
        }
        return to.getSingleSuccessor() || conditionOf(to) == known.first ? known : KnownPhi{};
    }

private:
    DenseMap<const BasicBlock *, const PHINode *> phis_;
    DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, const Value *> incoming_;
};

SmallVector<BasicBlock *, 2> takenFrom(BasicBlock &block, KnownPhi known) {
    Instruction *last = block.getTerminator();
    if (known.first && conditionOf(block) == known.first) {
        if (auto *choice = dyn_cast<SwitchInst>(last))
            return {choice->findCaseValue(known.second)->getCaseSuccessor()};
        return {last->getSuccessor(known.second->isZero())};
    }
    if (auto *invoke = dyn_cast<InvokeInst>(last); invoke && markerCalledBy(*invoke))
        return {invoke->getNormalDest()};
    return SmallVector<BasicBlock *, 2>(successors(&block));
}

void apply(Event event, BufferSet &live) {
    if (event.isStart)
        live.set(event.buffer);
    else
        live.reset(event.buffer);
}

} // namespace

PathGraph::PathGraph(Function &function) : nodes_{{&function.getEntryBlock()}} {
    const BranchPhis selectors(function);
    std::vector<KnownPhi> knownIn(1);
    DenseMap<std::pair<BasicBlock *, KnownPhi>, unsigned> numbers;
    DenseMap<BasicBlock *, unsigned> nodeCounts;
    for (unsigned node = 0; node < nodes_.size(); ++node) {
        BasicBlock &from = *nodes_[node].block;
        for (BasicBlock *to : takenFrom(from, knownIn[node])) {
            KnownPhi known = selectors.across(from, *to, knownIn[node]);
            if (!numbers.contains({to, known}) && ++nodeCounts[to] > maxNodesPerBlock)
                known = {};
            const auto [entry, isNew] = numbers.try_emplace({to, known}, nodes_.size());
            if (isNew) {
                nodes_.push_back({to});
                knownIn.push_back(known);
            }
            nodes_[node].successors.push_back(entry->second);
        }
    }
    order();
}

void PathGraph::order() {
    // Successors are searched last to first, so that a `then` comes before its `else`.
    std::vector<std::pair<unsigned, size_t>> stack{{0, nodes_[0].successors.size()}};
    std::vector<bool> seen(nodes_.size());
    while (!stack.empty()) {
        auto &[node, left] = stack.back();
        if (left == 0) {
            order_.push_back(node);
            stack.pop_back();
        } else if (const unsigned next = nodes_[node].successors[--left]; !seen[next]) {
            seen[next] = true;
            stack.emplace_back(next, nodes_[next].successors.size());
        }
    }
    std::ranges::reverse(order_);
    DenseSet<BasicBlock *> listed;
    for (const unsigned node : order_)
        if (listed.insert(nodes_[node].block).second)
            blocks_.push_back(nodes_[node].block);
}

void PathGraph::visit(const Events &events,
                      function_ref<void(Instruction &, const BufferSet &)> visitor) const {
    DenseMap<const BasicBlock *, SmallVector<Event, 2>> eventsIn;
    for (const BasicBlock *block : blocks_)
        for (const Instruction &instruction : *block)
            if (const auto event = events.find(&instruction); event != events.end())
                eventsIn[block].push_back(event->second);

    std::vector<BufferSet> liveIn(nodes_.size());
    std::vector<bool> stale(nodes_.size(), true);
    for (bool again = true; std::exchange(again, false);) {
        for (const unsigned node : order_) {
            if (!stale[node])
                continue;
            stale[node] = false;
            BufferSet live = liveIn[node];
            for (const Event event : eventsIn[nodes_[node].block])
                apply(event, live);
            for (const unsigned next : nodes_[node].successors)
                if (const bool grew = liveIn[next] |= live; grew)
                    stale[next] = again = true;
        }
    }

    DenseMap<const BasicBlock *, BufferSet> liveInBlock;
    for (const unsigned node : order_)
        liveInBlock[nodes_[node].block] |= liveIn[node];
    for (BasicBlock *block : blocks_) {
        BufferSet &live = liveInBlock[block];
        for (Instruction &instruction : *block) {
            visitor(instruction, live);
            if (const auto event = events.find(&instruction); event != events.end())
                apply(event->second, live);
        }
    }
}

} // namespace irscope::allocations
