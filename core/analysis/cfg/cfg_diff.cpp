#include "analysis/cfg/cfg_diff.h"

#include "base/subsequence.h"
#include "syntax/machine_text.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

/// A block with more lines than this shows only its first, last and changed lines.
constexpr std::size_t maxBlockLines = 28;
constexpr std::size_t keptAtEnds = 4;

using BlockIndices = std::unordered_map<ValueId, int>;

BlockIndices blockIndicesOf(const Listing &listing) {
    BlockIndices indices;
    for (const ListedBlock &block : listing.blocks)
        indices.emplace(block.id, indices.size());
    return indices;
}

std::string labelOf(const ListedBlock::Successor &successor, bool isOnlySuccessor) {
    static constexpr const char *words[] = {"", "T", "F", "", "default", "unwind"};
    std::string label = successor.kind == Edge::Kind::Case || successor.kind == Edge::Kind::Region
                            ? successor.value
                            : words[number(successor.kind)];
    if (successor.probability < 0 || isOnlySuccessor)
        return label;
    return label + (label.empty() ? "" : " ") + percentOf(successor.probability);
}

void shorten(std::vector<CfgLine> &lines) {
    if (lines.size() <= maxBlockLines)
        return;
    std::vector<CfgLine> kept;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const bool atEnd = i < keptAtEnds || i + keptAtEnds >= lines.size();
        if (atEnd || (lines[i].mark != LineChange::Same && kept.size() < 2 * maxBlockLines))
            kept.push_back(lines[i]);
        else if (kept.back().line)
            kept.push_back({.omitted = 1});
        else
            ++kept.back().omitted;
    }
    lines = std::move(kept);
}

class CfgBuilder {
public:
    CfgBuilder(const Comparison &comparison, CfgSide side)
        : comparison_(comparison), side_(side), old_(blockIndicesOf(comparison.before)),
          new_(blockIndicesOf(comparison.after)) {}

    CfgDiff build() {
        cfg_.side = side_;
        cfg_.name = side_ == CfgSide::Before ? comparison_.before.name : comparison_.after.name;
        if (side_ != CfgSide::Before)
            for (const ListedBlock &block : comparison_.after.blocks)
                addBlock(comparison_.after, block,
                         old_.contains(block.id) ? ChangeKind::Same : ChangeKind::Added);
        if (side_ != CfgSide::After)
            for (const ListedBlock &block : comparison_.before.blocks)
                if (!indices_.contains(block.id))
                    addBlock(comparison_.before, block,
                             new_.contains(block.id) ? ChangeKind::Same : ChangeKind::Removed);
        addLines();
        if (side_ != CfgSide::Before)
            addEdges(comparison_.after, comparison_.before, ChangeKind::Added, true);
        if (side_ != CfgSide::After)
            addEdges(comparison_.before, comparison_.after, ChangeKind::Removed, side_ == CfgSide::Before);
        markStructure(side_ == CfgSide::Before ? comparison_.before : comparison_.after);
        return std::move(cfg_);
    }

private:
    void addBlock(const Listing &listing, const ListedBlock &block, ChangeKind changeKind) {
        indices_.emplace(block.id, cfg_.blocks.size());
        cfg_.blocks.push_back({block.id, block.name, changeKind, sourceBlockOf(listing, block)});
        cfg_.blocks.back().isDivergent = block.isDivergent;
    }

    CfgBlock *blockOf(ValueId id) {
        const auto index = indices_.find(id);
        return index == indices_.end() ? nullptr : &cfg_.blocks[index->second];
    }

    void markChanged(ValueId id) {
        if (CfgBlock *block = blockOf(id); block && block->changeKind == ChangeKind::Same)
            block->changeKind = ChangeKind::Changed;
    }

    /// Handles an instruction that changed blocks: marks a new block as split, or a removed block as merged.
    void noteTransfer(const Line &was, const Line &is, bool moved) {
        markChanged(was.block);
        markChanged(is.block);
        // A hoisted instruction does not mean a split, but a terminator or an unmoved instruction does.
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
            // Reordering a block moves its instructions in the text, but does not change the graph.
            LineChange mark = entry.mark;
            if (was && is && was->block == is->block && movedLabels.contains(is->block)) {
                if (side_ == CfgSide::Before ? isNew(mark) : isOld(mark))
                    continue;
                mark = entry.textChanged ? LineChange::Changed : LineChange::Same;
            }
            const bool showsOld = side_ == CfgSide::Before || isOld(mark);
            if (mark != LineChange::Same)
                markChanged((isOld(mark) ? was : is)->block);
            if (side_ == CfgSide::Before ? isNew(mark) : side_ == CfgSide::After && isOld(mark))
                continue;
            const Line *line = showsOld ? was : is;
            const Line *counterpart = entry.textChanged ? (showsOld ? is : was) : nullptr;
            blockOf(line->block)->lines.push_back({line, counterpart, mark, !showsOld});
        }
        for (CfgBlock &block : cfg_.blocks)
            shorten(block.lines);
    }

    /// Adds the edges of `own` that `other` lacks, as `changeKind`. With `shared`, adds the common edges too.
    void addEdges(const Listing &own, const Listing &other, ChangeKind changeKind, bool shared) {
        std::map<std::tuple<ValueId, ValueId, std::string>, int> others;
        for (const ListedBlock &block : other.blocks)
            for (const ListedBlock::Successor &successor : block.successors)
                ++others[{block.id, successor.target, successor.value}];
        for (const ListedBlock &block : own.blocks)
            for (const ListedBlock::Successor &successor : block.successors) {
                const bool inBoth = others[{block.id, successor.target, successor.value}]-- > 0;
                if ((shared || !inBoth) && indices_.contains(successor.target))
                    cfg_.edges.push_back({indices_.at(block.id), indices_.at(successor.target),
                                          inBoth ? ChangeKind::Same : changeKind, successor.kind,
                                          labelOf(successor, block.successors.size() == 1),
                                          successor.probability});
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
    BlockIndices old_;
    BlockIndices new_;
    BlockIndices indices_;
    CfgDiff cfg_;
};

} // namespace

int CfgDiff::find(ValueId id) const {
    const auto found = std::ranges::find_if(blocks, [&](const CfgBlock &block) {
        return block.id == id || std::ranges::count(block.members, id) > 0;
    });
    return found == blocks.end() ? -1 : static_cast<int>(found - blocks.begin());
}

CfgDiff cfgOf(const Comparison &comparison, CfgSide side) {
    return CfgBuilder(comparison, side).build();
}

const char *nameOf(ChangeKind changeKind) {
    return std::array{"same", "changed", "added", "removed", "split", "merged"}.at(number(changeKind));
}

std::vector<bool> movedBlocks(const Comparison &comparison) {
    const BlockIndices old = blockIndicesOf(comparison.before);
    std::vector<int> indices;
    indices.reserve(comparison.after.blocks.size());
    for (const ListedBlock &block : comparison.after.blocks)
        indices.push_back(old.contains(block.id) ? old.at(block.id) : -1);
    std::vector<bool> moved = longestIncreasingSubsequence(indices, std::vector(indices.size(), 1));
    for (std::size_t i = 0; i < indices.size(); ++i)
        moved[i] = !moved[i] && indices[i] >= 0;
    return moved;
}

std::string percentOf(float probability) {
    const long percent = std::lround(probability * 100);
    const bool rounded = probability > 0 && probability < 1;
    return rounded && percent == 0     ? "<1%"
           : rounded && percent == 100 ? ">99%"
                                       : std::to_string(percent) + '%';
}

} // namespace irscope
