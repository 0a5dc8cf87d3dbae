#include "diff/flow.h"

#include "diff/machine_text.h"
#include "diff/probability.h"
#include "diff/subsequence.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

/// A longer block shows its ends and its changes.
constexpr std::size_t longestBlock = 28;
constexpr std::size_t keptAtEnds = 4;

using Places = std::unordered_map<ValueId, int>;

Places placesOf(const Listing &listing) {
    Places places;
    for (const ListedBlock &block : listing.blocks)
        places.emplace(block.id, places.size());
    return places;
}

std::string labelOf(const ListedBlock::Exit &exit, bool isOnlyExit) {
    static constexpr const char *words[] = {"", "T", "F", "", "default", "unwind"};
    std::string label = exit.kind == Edge::Kind::Case ? exit.value : words[number(exit.kind)];
    if (exit.probability < 0 || isOnlyExit)
        return label;
    return label + (label.empty() ? "" : " ") + percentOf(exit.probability);
}

void shorten(std::vector<FlowLine> &lines) {
    if (lines.size() <= longestBlock)
        return;
    std::vector<FlowLine> kept;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const bool atEnd = i < keptAtEnds || i + keptAtEnds >= lines.size();
        if (atEnd || (lines[i].mark != Mark::Same && kept.size() < 2 * longestBlock))
            kept.push_back(lines[i]);
        else if (kept.back().line)
            kept.push_back({.omitted = 1});
        else
            ++kept.back().omitted;
    }
    lines = std::move(kept);
}

class FlowBuilder {
public:
    FlowBuilder(const Comparison &comparison, FlowSide side)
        : comparison_(comparison), side_(side), old_(placesOf(comparison.before)),
          new_(placesOf(comparison.after)) {}

    Flow build() {
        flow_.side = side_;
        flow_.name = side_ == FlowSide::Before ? comparison_.before.name : comparison_.after.name;
        if (side_ != FlowSide::Before)
            for (const ListedBlock &block : comparison_.after.blocks)
                addBlock(comparison_.after, block, old_.contains(block.id) ? Fate::Same : Fate::Added);
        if (side_ != FlowSide::After)
            for (const ListedBlock &block : comparison_.before.blocks)
                if (!places_.contains(block.id))
                    addBlock(comparison_.before, block, new_.contains(block.id) ? Fate::Same : Fate::Removed);
        addLines();
        if (side_ != FlowSide::Before)
            addEdges(comparison_.after, comparison_.before, Fate::Added, true);
        if (side_ != FlowSide::After)
            addEdges(comparison_.before, comparison_.after, Fate::Removed, side_ == FlowSide::Before);
        markStructure(side_ == FlowSide::Before ? comparison_.before : comparison_.after);
        return std::move(flow_);
    }

private:
    void addBlock(const Listing &listing, const ListedBlock &block, Fate fate) {
        places_.emplace(block.id, flow_.blocks.size());
        flow_.blocks.push_back({block.id, block.name, fate, sourceBlockOf(listing, block)});
    }

    FlowBlock *blockOf(ValueId id) {
        const auto place = places_.find(id);
        return place == places_.end() ? nullptr : &flow_.blocks[place->second];
    }

    void touch(ValueId id) {
        if (FlowBlock *block = blockOf(id); block && block->fate == Fate::Same)
            block->fate = Fate::Changed;
    }

    /// An instruction is in another block than it was. If one of the two is new or gone, that tells its
    /// story.
    void noteTransfer(const Line &was, const Line &is, bool moved) {
        touch(was.block);
        touch(is.block);
        // A hoisted instruction does not make a split, but a terminator or an undisturbed run does.
        const ListedBlock &from = comparison_.before.blocks[old_.at(was.block)];
        const ListedBlock &to = comparison_.after.blocks[new_.at(is.block)];
        if (moved && &was != &comparison_.before.lines[from.end - 1])
            return;
        if (FlowBlock *block = blockOf(is.block); block && block->fate == Fate::Added) {
            block->fate = Fate::Split;
            block->note = "split from " + from.name;
        }
        if (FlowBlock *block = blockOf(was.block); block && block->fate == Fate::Removed) {
            block->fate = Fate::Merged;
            block->note = "merged into " + to.name;
        }
    }

    void addLines() {
        std::unordered_set<ValueId> movedLabels;
        for (const Comparison::Entry &entry : comparison_.entries)
            if (entry.mark == Mark::MovedTo && comparison_.lineOf(entry).kind == LineKind::Label)
                movedLabels.insert(comparison_.lineOf(entry).block);
        for (const Comparison::Entry &entry : comparison_.entries) {
            const Line *was = entry.before < 0 ? nullptr : &comparison_.before.lines[entry.before];
            const Line *is = entry.after < 0 ? nullptr : &comparison_.after.lines[entry.after];
            if (comparison_.lineOf(entry).kind != LineKind::Instruction ||
                (was && was->block == ValueId::None) || (is && is->block == ValueId::None))
                continue;
            if (was && is && was->block != is->block)
                noteTransfer(*was, *is, isOld(entry.mark) || isNew(entry.mark));
            // A block that moves in the function's order takes its instructions along, and the graph is the
            // same.
            Mark mark = entry.mark;
            if (was && is && was->block == is->block && movedLabels.contains(is->block)) {
                if (side_ == FlowSide::Before ? isNew(mark) : isOld(mark))
                    continue;
                mark = entry.reworded ? Mark::Changed : Mark::Same;
            }
            const bool showsOld = side_ == FlowSide::Before || isOld(mark);
            if (mark != Mark::Same)
                touch((isOld(mark) ? was : is)->block);
            if (side_ == FlowSide::Before ? isNew(mark) : side_ == FlowSide::After && isOld(mark))
                continue;
            const Line *line = showsOld ? was : is;
            blockOf(line->block)
                ->lines.push_back({line, entry.reworded ? (showsOld ? is : was) : nullptr, mark, !showsOld});
        }
        for (FlowBlock &block : flow_.blocks)
            shorten(block.lines);
    }

    /// Adds the edges of `own`: those that `other` lacks with `fate`, and with `shared` the rest too.
    void addEdges(const Listing &own, const Listing &other, Fate fate, bool shared) {
        std::map<std::tuple<ValueId, ValueId, std::string>, int> others;
        for (const ListedBlock &block : other.blocks)
            for (const ListedBlock::Exit &exit : block.exits)
                ++others[{block.id, exit.target, exit.value}];
        for (const ListedBlock &block : own.blocks)
            for (const ListedBlock::Exit &exit : block.exits) {
                const bool inBoth = others[{block.id, exit.target, exit.value}]-- > 0;
                if ((shared || !inBoth) && places_.contains(exit.target))
                    flow_.edges.push_back({places_.at(block.id), places_.at(exit.target),
                                           inBoth ? Fate::Same : fate, exit.kind,
                                           labelOf(exit, block.exits.size() == 1), exit.probability});
            }
    }

    void markStructure(const Listing &listing) {
        for (const ListedBlock &header : listing.blocks)
            for (const auto &[id, role] :
                 {std::pair(header.merge, "merge of "), {header.continues, "continue of "}})
                if (FlowBlock *block = blockOf(id))
                    block->note += (block->note.empty() ? "" : ", ") + (role + header.name);
    }

    const Comparison &comparison_;
    FlowSide side_;
    Places old_;
    Places new_;
    Places places_;
    Flow flow_;
};

} // namespace

int Flow::find(ValueId id) const {
    const auto found = std::ranges::find_if(blocks, [&](const FlowBlock &block) {
        return block.id == id || std::ranges::count(block.members, id) > 0;
    });
    return found == blocks.end() ? -1 : static_cast<int>(found - blocks.begin());
}

Flow flowOf(const Comparison &comparison, FlowSide side) {
    return FlowBuilder(comparison, side).build();
}

const char *nameOf(Fate fate) {
    static constexpr const char *names[] = {"same", "changed", "added", "removed", "split", "merged"};
    return names[number(fate)];
}

std::vector<bool> movedBlocks(const Comparison &comparison) {
    const Places old = placesOf(comparison.before);
    std::vector<int> places;
    places.reserve(comparison.after.blocks.size());
    for (const ListedBlock &block : comparison.after.blocks)
        places.push_back(old.contains(block.id) ? old.at(block.id) : -1);
    std::vector<bool> moved = heaviestRisingSubsequence(places, std::vector(places.size(), 1));
    for (std::size_t i = 0; i < places.size(); ++i)
        moved[i] = !moved[i] && places[i] >= 0;
    return moved;
}

} // namespace irscope
