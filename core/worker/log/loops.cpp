#include "worker/log/loops.h"

#include "worker/log/tokens.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>
#include <cmath>

namespace irscope::log {
namespace {

using Role = RowBlock::Role;
using Indices = std::vector<std::size_t>;

/// Below this similarity, a dump is treated as a new loop.
constexpr double minSimilarity = 0.3;

struct Cfg {
    explicit Cfg(const FunctionRows &function)
        : successors(function.blocks.size()), predecessors(successors) {
        const auto indices = indicesOf(function.blocks);
        for (const auto [from, block] : llvm::enumerate(function.blocks))
            for (const Edge &edge : block.edges)
                if (const auto to = indices.find(edge.target); to != indices.end()) {
                    successors[from].push_back(to->second);
                    predecessors[to->second].push_back(from);
                }
    }

    /// Returns the blocks of each loop: the header first, then reverse postorder, as LLVM lists them.
    [[nodiscard]] std::vector<Indices> loops() const {
        std::vector<int> entered(successors.size()), left(successors.size());
        int clock = 0;
        for (std::size_t root = 0; root < successors.size(); ++root) {
            if (entered[root] != 0)
                continue;
            entered[root] = ++clock;
            for (std::vector<std::pair<std::size_t, std::size_t>> path{{root, 0}}; !path.empty();) {
                auto &[block, slot] = path.back();
                if (slot == successors[block].size()) {
                    left[block] = ++clock;
                    path.pop_back();
                } else if (const std::size_t next = successors[block][slot++]; entered[next] == 0) {
                    entered[next] = ++clock;
                    path.emplace_back(next, 0);
                }
            }
        }
        std::vector<Indices> all;
        for (std::size_t header = 0; header < successors.size(); ++header) {
            llvm::SmallSetVector<std::size_t, 8> members;
            const auto addSourcesOf = [&](std::size_t block) {
                for (const std::size_t source : predecessors[block])
                    if (entered[source] >= entered[header] && left[source] <= left[header])
                        members.insert(source);
            };
            addSourcesOf(header);
            for (std::size_t done = 0; done < members.size();)
                addSourcesOf(members[done++]);
            if (!members.empty())
                std::ranges::sort(all.emplace_back(members.begin(), members.end()), std::greater(),
                                  [&](std::size_t block) { return left[block]; });
        }
        return all;
    }

    /// Returns the blocks that `start` reaches without passing `exit`, breadth first, up to about `most`.
    [[nodiscard]] Indices reach(std::size_t start, std::optional<std::size_t> exit, std::size_t most) const {
        llvm::SetVector<std::size_t, Indices> reached;
        reached.insert(start);
        for (std::size_t done = 0; done < reached.size() && reached.size() < most; ++done)
            for (const std::size_t next : successors[reached[done]])
                if (next != exit)
                    reached.insert(next);
        return reached.takeVector();
    }

    /// Returns `blocks` in depth-first order, which is the order of a region's dump.
    [[nodiscard]] Indices depthFirst(const Indices &blocks) const {
        llvm::DenseSet<std::size_t> unvisited(blocks.begin(), blocks.end());
        Indices order;
        for (Indices stack(blocks.rbegin(), blocks.rend()); !stack.empty();) {
            const std::size_t block = stack.back();
            stack.pop_back();
            if (unvisited.erase(block)) {
                order.push_back(block);
                llvm::append_range(stack, llvm::reverse(successors[block]));
            }
        }
        return order;
    }

    std::vector<Indices> successors;
    std::vector<Indices> predecessors;
};

/// A multiset of the opcodes, line templates and names in some blocks, for measuring similarity.
class Multiset {
public:
    void add(const RowBlock &block) {
        for (const Row &row : block.rows)
            add(row);
    }

    /// Leaves out the phis and the terminator, which a region pass rewrites.
    void addWithoutControlFlow(const RowBlock &block) {
        static const std::uint64_t phi = hashOf("phi");
        for (const Row &row : llvm::drop_end(block.rows))
            if (row.opcode != phi && row.kind != LineKind::Label)
                add(row);
    }

    /// Returns a value from 0 (nothing in common) to 1 (equal).
    [[nodiscard]] double similarity(const Multiset &other) const {
        return size_ + other.size_ == 0 ? 1 : double(sharedWith(other)) / std::max(size_, other.size_);
    }
    [[nodiscard]] bool isMostlyIn(const Multiset &other) const { return 3 * sharedWith(other) >= 2 * size_; }

private:
    void add(const Row &row) {
        put(row.opcode >> 2);
        if (row.kind != LineKind::Label)
            put(std::uint64_t{1} << 62 | number(row.templateId));
        if (row.name != TextId::Empty)
            put(std::uint64_t{1} << 63 | number(row.name));
    }

    void put(std::uint64_t key) {
        ++counts_[key];
        ++size_;
    }

    [[nodiscard]] int sharedWith(const Multiset &other) const {
        int shared = 0;
        for (const auto &[key, count] : counts_)
            shared += std::min(count, other.counts_.lookup(key));
        return shared;
    }

    llvm::DenseMap<std::uint64_t, int> counts_;
    int size_ = 0;
};

/// Returns true if an old preheader or exit is in the dump. Passes often insert new blocks in between.
bool isStillShown(const RowBlock &old, const FunctionRows &loop) {
    Multiset own;
    own.add(old);
    return llvm::any_of(loop.blocks, [&](const RowBlock &block) {
        if (old.isEntry || block.isEntry)
            return old.isEntry && block.isEntry;
        if (old.label().name != TextId::Empty || block.label().name != TextId::Empty)
            return old.label().name == block.label().name;
        Multiset other;
        other.add(block);
        return block.role != Role::Loop &&
               (own.isMostlyIn(other) ||
                (block.role == Role::Preheader && block.label().number == old.label().number));
    });
}

/// Returns a small bonus for close block numbers, which breaks ties between similar blocks.
double nearness(const Row &label, const Row &other) {
    return 0.1 / (1 + std::abs(double(label.number.value_or(0)) - other.number.value_or(0)) / 8);
}

/// Returns the few blocks of the function that best match the first block of a region's dump.
Indices likelyEntries(const FunctionRows &function, const RowBlock &first) {
    constexpr std::size_t most = 8;
    Multiset wanted;
    wanted.addWithoutControlFlow(first);
    std::vector<std::pair<double, std::size_t>> ranking;
    for (const auto [index, block] : llvm::enumerate(function.blocks))
        if (block.isEntry == first.isEntry && (first.isEntry || block.label().name == first.label().name)) {
            Multiset lines;
            lines.addWithoutControlFlow(block);
            ranking.emplace_back(-lines.similarity(wanted) - nearness(block.label(), first.label()), index);
        }
    std::ranges::sort(ranking);
    ranking.resize(std::min(ranking.size(), most));
    const auto indices = llvm::make_second_range(ranking);
    return {indices.begin(), indices.end()};
}

/// Returns `indices`, followed by the other blocks of the function whose names are in the dump.
Indices withNamedBlocks(llvm::ArrayRef<std::size_t> indices, const FunctionRows &function,
                        const FunctionRows &dumped) {
    llvm::SetVector<std::size_t, Indices> blocks(indices.begin(), indices.end());
    llvm::DenseSet<TextId> names;
    for (const RowBlock &block : dumped.blocks)
        names.insert(block.label().name);
    names.erase(TextId::Empty);
    for (const auto [index, block] : llvm::enumerate(function.blocks))
        if (names.contains(block.label().name) ||
            (block.isEntry && !dumped.blocks.empty() && dumped.blocks[0].isEntry))
            blocks.insert(index);
    return blocks.takeVector();
}

/// Updates the edges from outside a loop to agree with the newer predecessor lists in its dump.
void updateOuterEdges(llvm::ArrayRef<std::pair<std::size_t, RowBlock *>> order,
                      llvm::ArrayRef<RowBlock> loop) {
    const auto dumped = indicesOf(loop);
    llvm::DenseMap<ValueId, RowBlock *> all;
    for (const auto &[own, block] : order)
        all[block->id()] = block;
    for (const RowBlock &block : loop)
        for (const Operand &source : block.label().operands)
            if (RowBlock *from = all.lookup(ValueId{source.id});
                from && std::ranges::count(from->edges, block.id(), &Edge::target) == 0)
                from->edges.push_back({block.id()});
    for (const auto &[own, block] : order)
        std::erase_if(block->edges, [&, id = block->id()](const Edge &edge) {
            if (!dumped.contains(edge.target) || dumped.contains(id))
                return false;
            const auto &sources = all[edge.target]->label().operands;
            return llvm::all_of(sources, [&](const Operand &source) {
                return source.id != number(id) && all.contains(ValueId{source.id});
            });
        });
}

} // namespace

bool isTopLevel(const FunctionRows &dumped) {
    const auto indices = indicesOf(dumped.blocks);
    const auto staysInside = [&](const RowBlock &block) {
        return llvm::all_of(block.edges, [&](const Edge &edge) { return indices.contains(edge.target); });
    };
    return !dumped.blocks.empty() && dumped.blocks[0].isEntry && llvm::all_of(dumped.blocks, staysInside);
}

LoopBlocks findSingleExitRegion(const FunctionRows &function, const FunctionRows &dumped) {
    LoopBlocks region;
    if (dumped.blocks.empty() || function.blocks.empty())
        return region;
    const Cfg cfg(function);
    if (isTopLevel(dumped)) {
        llvm::SetVector<std::size_t, Indices> all;
        all.insert_range(cfg.reach(0, {}, function.blocks.size()));
        for (const auto [index, block] : llvm::enumerate(function.blocks))
            if (block.isTouched)
                all.insert(index);
        region.inLoop = all.takeVector();
    } else {
        llvm::DenseSet<TextId> names{TextId::Empty};
        for (const RowBlock &block : function.blocks)
            names.insert(block.label().name);
        // Region passes give names to the blocks that they add, and seldom remove any.
        Multiset wanted;
        std::size_t oldCount = 0;
        for (const RowBlock &block : dumped.blocks) {
            wanted.addWithoutControlFlow(block);
            oldCount += names.contains(block.label().name);
        }
        const std::size_t most = dumped.blocks.size() + 3;
        double best = 0;
        for (const std::size_t entry : likelyEntries(function, dumped.blocks[0]))
            for (const Indices near = cfg.reach(entry, {}, most);
                 const std::size_t exit : llvm::drop_begin(near)) {
                Indices inside = cfg.reach(entry, exit, most);
                const llvm::DenseSet<std::size_t> members(inside.begin(), inside.end());
                const auto hasSideEntry = [&](std::size_t block) {
                    return llvm::any_of(cfg.predecessors[block], [&](std::size_t source) {
                        return !members.contains(source) && !cfg.predecessors[source].empty();
                    });
                };
                if (inside.size() >= most || llvm::any_of(llvm::drop_begin(inside), hasSideEntry))
                    continue;
                Multiset lines;
                for (const std::size_t index : inside)
                    lines.addWithoutControlFlow(function.blocks[index]);
                const double score = lines.similarity(wanted) + (inside.size() == oldCount) +
                                     nearness(function.blocks[entry].label(), dumped.blocks[0].label());
                if (score > best && lines.isMostlyIn(wanted)) {
                    best = score;
                    region.inLoop = std::move(inside);
                    region.exit = exit;
                }
            }
    }
    region.blocks = withNamedBlocks(cfg.depthFirst(region.inLoop), function, dumped);
    return region;
}

LoopBlocks findLoop(const FunctionRows &function, const FunctionRows &loop, llvm::ArrayRef<ValueId> shown,
                    bool continues) {
    Multiset wanted;
    const Row *header = nullptr;
    for (const RowBlock &block : loop.blocks)
        if (block.role == Role::Loop) {
            wanted.add(block);
            header = header ? header : &block.label();
        }
    const Cfg cfg(function);
    const auto indices = indicesOf(function.blocks);
    std::vector<Indices> candidates = cfg.loops();
    Indices &last = candidates.emplace_back();
    for (const ValueId id : shown)
        if (const auto index = indices.find(id);
            index != indices.end() && function.blocks[index->second].role == Role::Loop)
            last.push_back(index->second);

    LoopBlocks region;
    double best = minSimilarity;
    for (const Indices &candidate : candidates) {
        if (candidate.empty() || !header)
            continue;
        Multiset lines;
        for (const std::size_t index : candidate)
            lines.add(function.blocks[index]);
        const double score = lines.similarity(wanted) +
                             nearness(function.blocks[candidate[0]].label(), *header) +
                             (continues && &candidate == &last);
        if (score > best) {
            best = score;
            region.inLoop = candidate;
        }
    }

    llvm::SetVector<std::size_t> blocks;
    const llvm::DenseSet<std::size_t> inLoop(region.inLoop.begin(), region.inLoop.end());
    const auto addNeighbours = [&](const Indices &near) {
        for (const std::size_t index : near)
            if (!inLoop.contains(index)) {
                region.neighbours.push_back(index);
                if (isStillShown(function.blocks[index], loop))
                    blocks.insert(index);
            }
    };
    if (!region.inLoop.empty())
        addNeighbours(cfg.predecessors[region.inLoop[0]]);
    blocks.insert_range(region.inLoop);
    for (const std::size_t index : region.inLoop)
        addNeighbours(cfg.successors[index]);
    region.blocks = withNamedBlocks(blocks.getArrayRef(), function, loop);
    return region;
}

void merge(FunctionRows &function, std::vector<RowBlock> loop, const LoopBlocks &region) {
    const auto oldIndices = indicesOf(function.blocks);
    const auto dumped = indicesOf(loop);
    llvm::DenseSet<ValueId> defined;
    for (const RowBlock &block : loop)
        for (const Row &row : block.rows)
            defined.insert(row.id);
    const llvm::DenseSet<std::size_t> inLoop(region.inLoop.begin(), region.inLoop.end());

    // A dump does not give block positions. A new block goes after the block listed before it.
    std::vector<std::pair<std::size_t, RowBlock *>> order;
    std::size_t rank = region.inLoop.empty() ? 2 * function.blocks.size() : 2 * region.inLoop[0];
    for (RowBlock &block : loop) {
        const auto old = oldIndices.find(block.id());
        const std::size_t own = old == oldIndices.end() ? rank : 2 * old->second + 1;
        order.emplace_back(block.isEntry ? 0 : own, &block);
        rank = block.role == Role::Loop ? std::max(rank, own) : rank;
    }
    for (const auto [index, block] : llvm::enumerate(function.blocks)) {
        if (dumped.contains(block.id()) || inLoop.contains(index))
            continue;
        const auto tail = std::remove_if(block.rows.begin() + 1, block.rows.end(),
                                         [&](const Row &row) { return defined.contains(row.id); });
        if (tail != block.rows.end())
            block.profile.reset();
        block.rows.erase(tail, block.rows.end());
        order.emplace_back(block.isEntry ? 0 : 2 * index + 1, &block);
    }
    if (!region.exit)
        updateOuterEdges(order, loop);

    const std::multimap<std::size_t, RowBlock *> ranking(order.begin(), order.end());
    std::vector<RowBlock> blocks;
    blocks.reserve(order.size());
    for (const auto &[own, block] : ranking)
        blocks.push_back(std::move(*block));
    function.blocks = std::move(blocks);
}

} // namespace irscope::log
