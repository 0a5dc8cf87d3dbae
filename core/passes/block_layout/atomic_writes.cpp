#include "passes/block_layout/steps.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <list>

using namespace llvm;

namespace irscope::block_layout {
namespace {

/// A GenISA buffer and address, or an LLVM pointer and null.
using Location = std::pair<const Value *, const Value *>;

struct Atomic {
    enum Role { None, Read, Write } role = None;
    Location location;
    const Instruction *instruction = nullptr;
    const Block *block = nullptr;
    unsigned number = 0; ///< Increases along the base order.
};

bool isOneOf(const Value *value, std::initializer_list<uint64_t> numbers) {
    const auto *constant = dyn_cast<ConstantInt>(value);
    return constant && is_contained(numbers, constant->getLimitedValue());
}

Atomic classifyGenIsa(const CallBase &call) {
    StringRef word = genIsaName(call);
    word.consume_back("A64");
    const bool compares = word == "icmpxchgatomicraw" || word == "fcmpxchgatomicraw";
    const bool hasOperation = word == "intatomicraw" || word == "floatatomicraw";
    if ((!compares && !hasOperation) || call.arg_size() < 4)
        return {};

    const Value *buffer = call.getArgOperand(0);
    const Value *address = call.getArgOperand(1);
    if (const auto *conversion = dyn_cast<PtrToIntInst>(address))
        address = conversion->getPointerOperand();
    // The numbers are those of GenISA's exchanges and of its `or`.
    const Value *operation = call.getArgOperand(3);
    if (compares || isOneOf(operation, {6, 7, 31, 32}))
        return {buffer->getName() == "spinlock" ? Atomic::None : Atomic::Write, {buffer, address}};
    if (isOneOf(operation, {9, 34}) && isOneOf(call.getArgOperand(2), {0}))
        return {Atomic::Read, {buffer, address}};
    return {};
}

Atomic classify(const Instruction &instruction) {
    if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
        const auto *value = dyn_cast<Constant>(update->getValOperand());
        if (update->getOperation() == AtomicRMWInst::Xchg)
            return {Atomic::Write, {update->getPointerOperand(), nullptr}};
        if (update->getOperation() == AtomicRMWInst::Or && value && value->isNullValue())
            return {Atomic::Read, {update->getPointerOperand(), nullptr}};
    }
    if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
        return {Atomic::Write, {exchange->getPointerOperand(), nullptr}};
    if (isa<LoadInst, StoreInst>(instruction) && instruction.isAtomic())
        return {isa<LoadInst>(instruction) ? Atomic::Read : Atomic::Write,
                {getLoadStorePointerOperand(&instruction), nullptr}};
    if (const auto *call = dyn_cast<CallInst>(&instruction))
        return classifyGenIsa(*call);
    return {};
}

/// Returns the atomic writes, and the atomic reads in loops, each after the atomics that dominate it.
std::vector<Atomic> atomicsInDominatorOrder(const Order &base, const DominatorTree &dominators) {
    std::vector<Atomic> atomics;
    for (const Block *block : base)
        for (const Instruction &instruction : *block->ir) {
            const Atomic found = classify(instruction);
            if (found.role == Atomic::Write || (found.role == Atomic::Read && block->loop))
                atomics.push_back(
                    {found.role, found.location, &instruction, block, static_cast<unsigned>(atomics.size())});
        }
    dominators.updateDFSNumbers();
    std::ranges::sort(atomics, {}, [&](const Atomic &atomic) {
        return std::pair(dominators.getNode(atomic.block->ir)->getDFSNumIn(), atomic.number);
    });
    return atomics;
}

struct PolledWrite {
    Atomic write;
    unsigned firstRead;
    const Loop *target;
};

/// Finds the writes that a loop polls for, by walking the dominator tree with a stack of reads per location.
/// A write ignores reads in its own loop, so each entry also links to the reads in other loops.
std::vector<PolledWrite> polledWrites(const Order &base, const DominatorTree &dominators) {
    struct Entry {
        const Atomic *read;
        const Atomic *nearestElsewhere;  ///< The closest read below this one in a different loop.
        const Atomic *farthestElsewhere; ///< The lowest read whose loop is not the bottom read's.
    };
    const std::vector<Atomic> atomics = atomicsInDominatorOrder(base, dominators);
    DenseMap<Location, std::vector<Entry>> stacks;
    std::vector<PolledWrite> polled;
    for (const Atomic &atomic : atomics) {
        auto &stack = stacks[atomic.location];
        while (!stack.empty() && !dominators.dominates(stack.back().read->block->ir, atomic.block->ir))
            stack.pop_back();

        const Atomic *nearest = nullptr;
        const Atomic *farthest = nullptr;
        const Atomic *farthestElsewhere = nullptr;
        if (!stack.empty()) {
            const Entry &top = stack.back();
            const Atomic *bottom = stack.front().read;
            const bool besideBottom = bottom->block->loop == atomic.block->loop;
            nearest = top.read->block->loop == atomic.block->loop ? top.nearestElsewhere : top.read;
            farthest = besideBottom ? top.farthestElsewhere : bottom;
            farthestElsewhere = top.farthestElsewhere || besideBottom ? top.farthestElsewhere : &atomic;
        }
        if (atomic.role == Atomic::Read)
            stack.push_back({&atomic, nearest, farthestElsewhere});
        else if (nearest)
            polled.push_back({atomic, farthest->number, nearest->block->loop});
    }
    std::ranges::sort(polled, {},
                      [](const PolledWrite &each) { return std::pair(each.firstRead, each.write.number); });
    return polled;
}

class WriteMover {
public:
    WriteMover(const Graph &graph, const Order &base)
        : graph_(graph), base_(base), order_(base.begin(), base.end()), facts_(graph.blocks().size()) {
        unsigned number = 0;
        for (auto position = order_.begin(); position != order_.end(); ++position, ++number) {
            facts_[(*position)->index].position = position;
            facts_[(*position)->index].baseNumber = number;
            for (const Block *successor : (*position)->successors)
                facts_[successor->index].predecessors.push_back(number);
        }
        number = 0;
        for (const BasicBlock *block : post_order(graph.blocks().front().ir))
            facts_[graph.of(block).index].postOrderNumber = number++;
    }

    FixUp move(const PolledWrite &polled) {
        const Block &block = *polled.write.block;
        const auto outcome = [&](FixUp::Kind kind, const Block *other, size_t count = 1) {
            return FixUp{kind, &block, other, polled.write.instruction, polled.target, count};
        };
        if (block.returns)
            return outcome(FixUp::WriteReturns, nullptr);

        Order group = groupOf(block);
        SmallPtrSet<const Block *, 8> examined;
        while (examined.insert(group.back()).second) {
            const Block &head = *group.back();
            const ArrayRef<unsigned> exits = predecessorsIn(head, *polled.target);
            if (exits.size() > 1)
                return outcome(FixUp::WriteManyExits, &head);
            if (exits.size() == 1) {
                const Block *exit = base_[exits.front()];
                for (const Block *member : group)
                    if (member != exit)
                        order_.splice(std::next(facts_[exit->index].position), order_,
                                      facts_[member->index].position);
                return outcome(FixUp::WriteMoved, exit,
                               SmallPtrSet<const Block *, 8>(from_range, group).size());
            }
            const Block *earlier = leadingTo(head);
            if (!earlier)
                break;
            group.push_back(earlier);
        }
        return outcome(FixUp::WriteNoPath, group.back());
    }

    [[nodiscard]] Order order() const { return {order_.begin(), order_.end()}; }

private:
    struct Facts {
        std::list<const Block *>::iterator position;
        unsigned baseNumber = 0;
        unsigned postOrderNumber = 0;
        SmallVector<unsigned, 2> predecessors; ///< Base-order numbers of the reachable ones, sorted.
    };

    [[nodiscard]] Order groupOf(const Block &block) const {
        if (!block.loop)
            return {&block};
        Order group;
        for (const BasicBlock *member : block.loop->blocks())
            group.push_back(&graph_.of(member));
        std::ranges::sort(group, {},
                          [&](const Block *member) { return facts_[member->index].postOrderNumber; });
        return group;
    }

    /// Returns the predecessors in the loop, by binary search: a loop is contiguous in the base order.
    [[nodiscard]] ArrayRef<unsigned> predecessorsIn(const Block &block, const Loop &loop) const {
        const auto &all = facts_[block.index].predecessors;
        const unsigned first = facts_[graph_.of(loop.getHeader()).index].baseNumber;
        return {lower_bound(all, first), lower_bound(all, first + loop.getNumBlocks())};
    }

    /// Returns the previous block in the order if it branches here, else the sole predecessor, else null.
    [[nodiscard]] const Block *leadingTo(const Block &block) const {
        const Facts &facts = facts_[block.index];
        if (facts.position != order_.begin()) {
            const Block *above = *std::prev(facts.position);
            if (binary_search(facts.predecessors, facts_[above->index].baseNumber))
                return above;
        }
        return block.solePredecessor();
    }

    const Graph &graph_;
    const Order &base_;
    std::list<const Block *> order_;
    std::vector<Facts> facts_;
};

} // namespace

Order moveAtomicWrites(const Graph &graph, const DominatorTree &dominators, const Order &base,
                       std::vector<FixUp> &fixUps) {
    const std::vector<PolledWrite> writes = polledWrites(base, dominators);
    if (writes.empty())
        return base;
    WriteMover mover(graph, base);
    for (const PolledWrite &write : writes)
        fixUps.push_back(mover.move(write));
    return mover.order();
}

} // namespace irscope::block_layout
