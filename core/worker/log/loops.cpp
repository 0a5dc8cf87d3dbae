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
using Places = std::vector<std::size_t>;

/// Below this likeness a dump is taken for a loop that was not there before.
constexpr double leastLikeness = 0.3;

llvm::DenseMap<ValueId, std::size_t> placesOf(llvm::ArrayRef<RowBlock> blocks) {
    llvm::DenseMap<ValueId, std::size_t> places;
    for (const auto [place, block] : llvm::enumerate(blocks))
        places[block.id()] = place;
    return places;
}

struct Flow {
    explicit Flow(const FunctionRows &function)
        : successors(function.blocks.size()), predecessors(successors) {
        const auto places = placesOf(function.blocks);
        for (const auto [from, block] : llvm::enumerate(function.blocks))
            for (const Edge &edge : block.edges)
                if (const auto to = places.find(edge.target); to != places.end()) {
                    successors[from].push_back(to->second);
                    predecessors[to->second].push_back(from);
                }
    }

    /// Each with its header first, and the rest in reverse postorder, as LLVM lists them.
    [[nodiscard]] std::vector<Places> loops() const {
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
        std::vector<Places> all;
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

    /// The blocks that `start` reaches without passing `exit`, breadth first. It stops after `most` blocks.
    [[nodiscard]] Places reach(std::size_t start, std::optional<std::size_t> exit, std::size_t most) const {
        llvm::SetVector<std::size_t, Places> reached;
        reached.insert(start);
        for (std::size_t done = 0; done < reached.size() && reached.size() < most; ++done)
            for (const std::size_t next : successors[reached[done]])
                if (next != exit)
                    reached.insert(next);
        return reached.takeVector();
    }

    /// The same blocks depth first, which is the order of a region's dump.
    [[nodiscard]] Places depthFirst(const Places &blocks) const {
        llvm::DenseSet<std::size_t> unvisited(blocks.begin(), blocks.end());
        Places order;
        for (Places stack(blocks.rbegin(), blocks.rend()); !stack.empty();) {
            const std::size_t block = stack.back();
            stack.pop_back();
            if (unvisited.erase(block)) {
                order.push_back(block);
                llvm::append_range(stack, llvm::reverse(successors[block]));
            }
        }
        return order;
    }

    std::vector<Places> successors;
    std::vector<Places> predecessors;
};

/// What some blocks say, without regard to order.
class Bag {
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

    /// From 0 for nothing in common to 1 for everything.
    [[nodiscard]] double likenessTo(const Bag &other) const {
        return size_ + other.size_ == 0 ? 1 : double(sharedWith(other)) / std::max(size_, other.size_);
    }
    [[nodiscard]] bool isMostlyIn(const Bag &other) const { return 3 * sharedWith(other) >= 2 * size_; }

private:
    /// Each line counts for what it does, how it reads and what it is called.
    void add(const Row &row) {
        put(row.opcode >> 2);
        if (row.kind != LineKind::Label)
            put(std::uint64_t{1} << 62 | number(row.shape));
        if (row.name != TextId::Empty)
            put(std::uint64_t{1} << 63 | number(row.name));
    }

    void put(std::uint64_t key) {
        ++counts_[key];
        ++size_;
    }

    [[nodiscard]] int sharedWith(const Bag &other) const {
        int shared = 0;
        for (const auto &[key, count] : counts_)
            shared += std::min(count, other.counts_.lookup(key));
        return shared;
    }

    llvm::DenseMap<std::uint64_t, int> counts_;
    int size_ = 0;
};

/// Whether a preheader or exit of the old loop is among the dump's. Passes often put new ones in between.
bool isStillShown(const RowBlock &old, const FunctionRows &loop) {
    Bag own;
    own.add(old);
    return llvm::any_of(loop.blocks, [&](const RowBlock &block) {
        if (old.isEntry || block.isEntry)
            return old.isEntry && block.isEntry;
        if (old.label().name != TextId::Empty || block.label().name != TextId::Empty)
            return old.label().name == block.label().name;
        Bag other;
        other.add(block);
        return block.role != Role::Loop &&
               (own.isMostlyIn(other) ||
                (block.role == Role::Preheader && block.label().number == old.label().number));
    });
}

/// Of blocks that read alike, the one whose number is nearest scores a little higher.
double nearness(const Row &label, const Row &other) {
    return 0.1 / (1 + std::abs(double(label.number.value_or(0)) - other.number.value_or(0)) / 8);
}

/// The few blocks of the function that the first block of a region's dump is most likely to be.
Places likelyEntries(const FunctionRows &function, const RowBlock &first) {
    constexpr std::size_t most = 8;
    Bag wanted;
    wanted.addWithoutControlFlow(first);
    std::vector<std::pair<double, std::size_t>> ranking;
    for (const auto [place, block] : llvm::enumerate(function.blocks))
        if (block.isEntry == first.isEntry && (first.isEntry || block.label().name == first.label().name)) {
            Bag bag;
            bag.addWithoutControlFlow(block);
            ranking.emplace_back(-bag.likenessTo(wanted) - nearness(block.label(), first.label()), place);
        }
    std::ranges::sort(ranking);
    ranking.resize(std::min(ranking.size(), most));
    const auto places = llvm::make_second_range(ranking);
    return {places.begin(), places.end()};
}

/// Gives `places`, and after them the other blocks of the function that the dump has by name.
Places withNamedBlocks(llvm::ArrayRef<std::size_t> places, const FunctionRows &function,
                       const FunctionRows &dumped) {
    llvm::SetVector<std::size_t, Places> blocks(places.begin(), places.end());
    llvm::DenseSet<TextId> names;
    for (const RowBlock &block : dumped.blocks)
        names.insert(block.label().name);
    names.erase(TextId::Empty);
    for (const auto [place, block] : llvm::enumerate(function.blocks))
        if (names.contains(block.label().name) ||
            (block.isEntry && !dumped.blocks.empty() && dumped.blocks[0].isEntry))
            blocks.insert(place);
    return blocks.takeVector();
}

/// The lists of predecessors in a loop's dump are newer than the branches outside it.
void updateOuterEdges(llvm::ArrayRef<std::pair<std::size_t, RowBlock *>> order,
                      llvm::ArrayRef<RowBlock> loop) {
    const auto dumped = placesOf(loop);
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
    const auto places = placesOf(dumped.blocks);
    const auto staysInside = [&](const RowBlock &block) {
        return llvm::all_of(block.edges, [&](const Edge &edge) { return places.contains(edge.target); });
    };
    return !dumped.blocks.empty() && dumped.blocks[0].isEntry && llvm::all_of(dumped.blocks, staysInside);
}

LoopBlocks findSingleExitRegion(const FunctionRows &function, const FunctionRows &dumped) {
    LoopBlocks region;
    if (dumped.blocks.empty() || function.blocks.empty())
        return region;
    const Flow flow(function);
    if (isTopLevel(dumped)) {
        llvm::SetVector<std::size_t, Places> all;
        all.insert_range(flow.reach(0, {}, function.blocks.size()));
        for (const auto [place, block] : llvm::enumerate(function.blocks))
            if (block.isTouched)
                all.insert(place);
        region.inLoop = all.takeVector();
    } else {
        llvm::DenseSet<TextId> names{TextId::Empty};
        for (const RowBlock &block : function.blocks)
            names.insert(block.label().name);
        // Region passes give names to the blocks that they add, and seldom remove any.
        Bag wanted;
        std::size_t oldCount = 0;
        for (const RowBlock &block : dumped.blocks) {
            wanted.addWithoutControlFlow(block);
            oldCount += names.contains(block.label().name);
        }
        const std::size_t most = dumped.blocks.size() + 3;
        double best = 0;
        for (const std::size_t entry : likelyEntries(function, dumped.blocks[0]))
            for (const Places near = flow.reach(entry, {}, most);
                 const std::size_t exit : llvm::drop_begin(near)) {
                Places inside = flow.reach(entry, exit, most);
                const llvm::DenseSet<std::size_t> members(inside.begin(), inside.end());
                const auto hasSideEntry = [&](std::size_t block) {
                    return llvm::any_of(flow.predecessors[block], [&](std::size_t source) {
                        return !members.contains(source) && !flow.predecessors[source].empty();
                    });
                };
                if (inside.size() >= most || llvm::any_of(llvm::drop_begin(inside), hasSideEntry))
                    continue;
                Bag bag;
                for (const std::size_t place : inside)
                    bag.addWithoutControlFlow(function.blocks[place]);
                const double likeness = bag.likenessTo(wanted) + (inside.size() == oldCount) +
                                        nearness(function.blocks[entry].label(), dumped.blocks[0].label());
                if (likeness > best && bag.isMostlyIn(wanted)) {
                    best = likeness;
                    region.inLoop = std::move(inside);
                    region.exit = exit;
                }
            }
    }
    region.blocks = withNamedBlocks(flow.depthFirst(region.inLoop), function, dumped);
    return region;
}

LoopBlocks findRegion(const FunctionRows &function, const FunctionRows &loop, llvm::ArrayRef<ValueId> shown,
                      bool continues) {
    Bag wanted;
    const Row *header = nullptr;
    for (const RowBlock &block : loop.blocks)
        if (block.role == Role::Loop) {
            wanted.add(block);
            header = header ? header : &block.label();
        }
    const Flow flow(function);
    const auto places = placesOf(function.blocks);
    std::vector<Places> candidates = flow.loops();
    Places &last = candidates.emplace_back();
    for (const ValueId id : shown)
        if (const auto place = places.find(id);
            place != places.end() && function.blocks[place->second].role == Role::Loop)
            last.push_back(place->second);

    LoopBlocks region;
    double best = leastLikeness;
    for (const Places &candidate : candidates) {
        if (candidate.empty() || !header)
            continue;
        Bag bag;
        for (const std::size_t place : candidate)
            bag.add(function.blocks[place]);
        const double likeness = bag.likenessTo(wanted) +
                                nearness(function.blocks[candidate[0]].label(), *header) +
                                (continues && &candidate == &last);
        if (likeness > best) {
            best = likeness;
            region.inLoop = candidate;
        }
    }

    llvm::SetVector<std::size_t> blocks;
    const llvm::DenseSet<std::size_t> inLoop(region.inLoop.begin(), region.inLoop.end());
    const auto addNeighbours = [&](const Places &near) {
        for (const std::size_t place : near)
            if (!inLoop.contains(place)) {
                region.neighbours.push_back(place);
                if (isStillShown(function.blocks[place], loop))
                    blocks.insert(place);
            }
    };
    if (!region.inLoop.empty())
        addNeighbours(flow.predecessors[region.inLoop[0]]);
    blocks.insert_range(region.inLoop);
    for (const std::size_t place : region.inLoop)
        addNeighbours(flow.successors[place]);
    region.blocks = withNamedBlocks(blocks.getArrayRef(), function, loop);
    return region;
}

void merge(FunctionRows &function, std::vector<RowBlock> loop, const LoopBlocks &region) {
    const auto oldPlaces = placesOf(function.blocks);
    const auto dumped = placesOf(loop);
    llvm::DenseSet<ValueId> defined;
    for (const RowBlock &block : loop)
        for (const Row &row : block.rows)
            defined.insert(row.id);
    const llvm::DenseSet<std::size_t> inLoop(region.inLoop.begin(), region.inLoop.end());

    // A dump does not say where its blocks lie. A new one goes next to the one that it is listed after.
    std::vector<std::pair<std::size_t, RowBlock *>> order;
    std::size_t rank = region.inLoop.empty() ? 2 * function.blocks.size() : 2 * region.inLoop[0];
    for (RowBlock &block : loop) {
        const auto old = oldPlaces.find(block.id());
        const std::size_t own = old == oldPlaces.end() ? rank : 2 * old->second + 1;
        order.emplace_back(block.isEntry ? 0 : own, &block);
        rank = block.role == Role::Loop ? std::max(rank, own) : rank;
    }
    for (const auto [place, block] : llvm::enumerate(function.blocks)) {
        if (dumped.contains(block.id()) || inLoop.contains(place))
            continue;
        const auto tail = std::remove_if(block.rows.begin() + 1, block.rows.end(),
                                         [&](const Row &row) { return defined.contains(row.id); });
        if (tail != block.rows.end())
            block.profile.reset();
        block.rows.erase(tail, block.rows.end());
        order.emplace_back(block.isEntry ? 0 : 2 * place + 1, &block);
    }
    if (!region.exit)
        updateOuterEdges(order, loop);

    std::vector<std::pair<std::size_t, std::size_t>> ranking;
    ranking.reserve(order.size());
    for (const auto [index, entry] : llvm::enumerate(order))
        ranking.emplace_back(entry.first, index);
    std::ranges::sort(ranking);
    std::vector<RowBlock> blocks;
    blocks.reserve(order.size());
    for (const auto &[own, index] : ranking)
        blocks.push_back(std::move(*order[index].second));
    function.blocks = std::move(blocks);
}

} // namespace irscope::log
