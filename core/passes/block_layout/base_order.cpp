#include "passes/block_layout/steps.h"

#include <list>
#include <unordered_map>

using namespace llvm;

namespace irscope::block_layout {
namespace {

/// An iterative depth-first search. The successor that it visits first comes last in the order.
class DepthFirstSearch {
public:
    DepthFirstSearch(const Graph &graph, const PostDominatorTree &postDominators)
        : graph_(graph), postDominators_(postDominators), visited_(graph.blocks().size()) {}

    void from(const Block &start) {
        if (visited_[start.index])
            return;
        enter(start);
        while (!stack_.empty()) {
            if (const Block *next = choose(stack_.back())) {
                enter(*next);
            } else {
                finish(*stack_.back().block);
                stack_.pop_back();
            }
        }
    }

    Order order() { return {runs_[nullptr].begin(), runs_[nullptr].end()}; }

private:
    using Edges = SmallVector<const Block *, 3>;

    /// A block on the search stack, with the edges still to try, in reverse order.
    struct Frame {
        const Block *block;
        Edges preferred;
        Edges others;
    };

    void enter(const Block &block) {
        visited_[block.index] = true;
        Frame frame{&block};
        for (const Block *successor : reverse(block.successors))
            (successor->isEmpty() != graph_.hasLoops() ? frame.preferred : frame.others).push_back(successor);
        stack_.push_back(std::move(frame));
    }

    /// Returns up to `count` unvisited successors. Dropping visited ones keeps a wide switch linear.
    Edges firstUnvisited(Edges &edges, size_t count) const {
        Edges found;
        while (!edges.empty() && found.size() < count)
            if (const Block *block = edges.pop_back_val(); !visited_[block->index])
                found.push_back(block);
        edges.append(found.rbegin(), found.rend());
        return found;
    }

    const Block *choose(Frame &frame) const {
        if (const Edges preferred = firstUnvisited(frame.preferred, 1); !preferred.empty())
            return preferred.front();
        const Edges others = firstUnvisited(frame.others, 3);
        if (graph_.hasLoops() && others.size() == 2 && isShortCutPast(*others[0], *others[1]))
            return others[1];
        return others.empty() ? nullptr : others.front();
    }

    /// Returns true if the empty block `a` only carries phi values to a join that post-dominates `b`.
    bool isShortCutPast(const Block &a, const Block &b) const {
        if (a.loop || a.successors.size() != 1)
            return false;
        const BasicBlock *join = a.successors.front()->ir;
        return isa<PHINode>(join->front()) && postDominators_.dominates(join, b.ir);
    }

    void finish(const Block &block) {
        auto &run = runs_[block.loop];
        run.push_front(&block);
        if (block.loop && block.loop->getHeader() == block.ir) {
            auto &outer = runs_[block.loop->getParentLoop()];
            outer.splice(outer.begin(), run);
        }
    }

    const Graph &graph_;
    const PostDominatorTree &postDominators_;
    std::vector<bool> visited_;
    std::vector<Frame> stack_;
    std::unordered_map<const Loop *, std::list<const Block *>> runs_;
};

} // namespace

Order baseOrder(const Graph &graph, const DominatorTree &dominators,
                const PostDominatorTree &postDominators) {
    DepthFirstSearch search(graph, postDominators);
    if (const Block *last = graph.finalBlock(); last && dominators.isReachableFromEntry(last->ir))
        search.from(*last);
    search.from(graph.blocks().front());
    return search.order();
}

} // namespace irscope::block_layout
