#include "analysis/cfg/cfg_diff.h"

#include "analysis/cfg/probability.h"
#include "base/subsequence.h"
#include "syntax/machine_text.h"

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

std::string labelOf(const ListedBlock::Successor &exit, bool isOnlyExit) {
    static constexpr const char *words[] = {"", "T", "F", "", "default", "unwind"};
    std::string label = exit.kind == Edge::Kind::Case ? exit.value : words[number(exit.kind)];
    if (exit.probability < 0 || isOnlyExit)
        return label;
    return label + (label.empty() ? "" : " ") + percentOf(exit.probability);
}

void shorten(std::vector<CfgLine> &lines) {
    if (lines.size() <= longestBlock)
        return;
    std::vector<CfgLine> kept;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const bool atEnd = i < keptAtEnds || i + keptAtEnds >= lines.size();
        if (atEnd || (lines[i].mark != LineChange::Same && kept.size() < 2 * longestBlock))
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
    FlowBuilder(const Comparison &comparison, CfgSide side)
        : comparison_(comparison), side_(side), old_(placesOf(comparison.before)),
          new_(placesOf(comparison.after)) {}

    CfgDiff build() {
        flow_.side = side_;
        flow_.name = side_ == CfgSide::Before ? comparison_.before.name : comparison_.after.name;
        if (side_ != CfgSide::Before)
            for (const ListedBlock &block : comparison_.after.blocks)
                addBlock(comparison_.after, block,
                         old_.contains(block.id) ? ChangeKind::Same : ChangeKind::Added);
        if (side_ != CfgSide::After)
            for (const ListedBlock &block : comparison_.before.blocks)
                if (!places_.contains(block.id))
                    addBlock(comparison_.before, block,
                             new_.contains(block.id) ? ChangeKind::Same : ChangeKind::Removed);
        addLines();
        if (side_ != CfgSide::Before)
            addEdges(comparison_.after, comparison_.before, ChangeKind::Added, true);
        if (side_ != CfgSide::After)
            addEdges(comparison_.before, comparison_.after, ChangeKind::Removed, side_ == CfgSide::Before);
        markStructure(side_ == CfgSide::Before ? comparison_.before : comparison_.after);
        return std::move(flow_);
    }

private:
    void addBlock(const Listing &listing, const ListedBlock &block, ChangeKind changeKind) {
        places_.emplace(block.id, flow_.blocks.size());
        flow_.blocks.push_back({block.id, block.name, changeKind, sourceBlockOf(listing, block)});
    }

    CfgBlock *blockOf(ValueId id) {
        const auto place = places_.find(id);
        return place == places_.end() ? nullptr : &flow_.blocks[place->second];
    }

    void touch(ValueId id) {
        if (CfgBlock *block = blockOf(id); block && block->changeKind == ChangeKind::Same)
            block->changeKind = ChangeKind::Changed;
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
        if (CfgBlock *block = blockOf(is.block); block && block->changeKind == ChangeKind::Added) {
            block->changeKind = ChangeKind::Split;
            block->note = "split from " + from.name;
        }
        if (CfgBlock *block = blockOf(was.block); block && block->changeKind == ChangeKind::Removed) {
            block->changeKind = ChangeKind::Merged;
            block->note = "merged into " + to.name;
        }
    }

    void addLines() {
        std::unordered_set<ValueId> movedLabels;
        for (const Comparison::Entry &entry : comparison_.entries)
            if (entry.mark == LineChange::MovedTo && comparison_.lineOf(entry).kind == LineKind::Label)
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
            LineChange mark = entry.mark;
            if (was && is && was->block == is->block && movedLabels.contains(is->block)) {
                if (side_ == CfgSide::Before ? isNew(mark) : isOld(mark))
                    continue;
                mark = entry.textChanged ? LineChange::Changed : LineChange::Same;
            }
            const bool showsOld = side_ == CfgSide::Before || isOld(mark);
            if (mark != LineChange::Same)
                touch((isOld(mark) ? was : is)->block);
            if (side_ == CfgSide::Before ? isNew(mark) : side_ == CfgSide::After && isOld(mark))
                continue;
            const Line *line = showsOld ? was : is;
            blockOf(line->block)
                ->lines.push_back(
                    {line, entry.textChanged ? (showsOld ? is : was) : nullptr, mark, !showsOld});
        }
        for (CfgBlock &block : flow_.blocks)
            shorten(block.lines);
    }

    /// Adds the edges of `own`: those that `other` lacks with `changeKind`, and with `shared` the rest too.
    void addEdges(const Listing &own, const Listing &other, ChangeKind changeKind, bool shared) {
        std::map<std::tuple<ValueId, ValueId, std::string>, int> others;
        for (const ListedBlock &block : other.blocks)
            for (const ListedBlock::Successor &exit : block.successors)
                ++others[{block.id, exit.target, exit.value}];
        for (const ListedBlock &block : own.blocks)
            for (const ListedBlock::Successor &exit : block.successors) {
                const bool inBoth = others[{block.id, exit.target, exit.value}]-- > 0;
                if ((shared || !inBoth) && places_.contains(exit.target))
                    flow_.edges.push_back({places_.at(block.id), places_.at(exit.target),
                                           inBoth ? ChangeKind::Same : changeKind, exit.kind,
                                           labelOf(exit, block.successors.size() == 1), exit.probability});
            }
    }

    void markStructure(const Listing &listing) {
        for (const ListedBlock &header : listing.blocks)
            for (const auto &[id, role] :
                 {std::pair(header.merge, "merge of "), {header.continueTarget, "continue of "}})
                if (CfgBlock *block = blockOf(id))
                    block->note += (block->note.empty() ? "" : ", ") + (role + header.name);
    }

    const Comparison &comparison_;
    CfgSide side_;
    Places old_;
    Places new_;
    Places places_;
    CfgDiff flow_;
};

} // namespace

int CfgDiff::find(ValueId id) const {
    const auto found = std::ranges::find_if(blocks, [&](const CfgBlock &block) {
        return block.id == id || std::ranges::count(block.members, id) > 0;
    });
    return found == blocks.end() ? -1 : static_cast<int>(found - blocks.begin());
}

CfgDiff cfgOf(const Comparison &comparison, CfgSide side) {
    return FlowBuilder(comparison, side).build();
}

const char *nameOf(ChangeKind changeKind) {
    static constexpr const char *names[] = {"same", "changed", "added", "removed", "split", "merged"};
    return names[number(changeKind)];
}

std::vector<bool> movedBlocks(const Comparison &comparison) {
    const Places old = placesOf(comparison.before);
    std::vector<int> places;
    places.reserve(comparison.after.blocks.size());
    for (const ListedBlock &block : comparison.after.blocks)
        places.push_back(old.contains(block.id) ? old.at(block.id) : -1);
    std::vector<bool> moved = longestIncreasingSubsequence(places, std::vector(places.size(), 1));
    for (std::size_t i = 0; i < places.size(); ++i)
        moved[i] = !moved[i] && places[i] >= 0;
    return moved;
}

} // namespace irscope
