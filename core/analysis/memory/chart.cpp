#include "analysis/memory/chart.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "base/text.h"
#include "model/trace.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace irscope {
namespace {

/// Describes how a buffer changed. Live ranges shift often, so only gaining or losing all its ends counts.
std::vector<std::string> differences(const Buffer &before, const Buffer &after) {
    const auto ends = [](const Buffer &buffer) {
        return !std::ranges::all_of(buffer.events, &Buffer::Event::isStart);
    };
    const Allocation &old = before.facts;
    const Allocation &now = after.facts;
    std::vector<std::string> words;
    if (old.placement != now.placement)
        words.emplace_back(old.placement == Placement::Requested   ? "placed"
                           : now.placement == Placement::Requested ? "made a request"
                                                                   : "moved");
    else if (old.placement == Placement::Stack &&
             (old.slot == Allocation::none) != (now.slot == Allocation::none))
        words.emplace_back(now.slot == Allocation::none ? "made dynamic" : "given a fixed slot");
    if (old.bytes != now.bytes)
        words.emplace_back(old.bytes == Allocation::none ? "given a constant size" : "resized");
    if (words.empty() && ends(before) != ends(after))
        words.emplace_back(ends(after) ? "given an end" : "left without an end");
    return words;
}

std::string describeChange(const BufferMatch &match) {
    switch (match.changeKind) {
    case BufferChangeKind::Promoted:
        return "promoted to registers";
    case BufferChangeKind::Split:
        return "split into " + join(match.relatedNames, ", ");
    case BufferChangeKind::Added:
        return match.relatedNames.empty() ? "added" : "split from " + join(match.relatedNames, ", ");
    default:
        return "removed";
    }
}

BufferChange changeOf(const BufferMatch &match, FunctionMemory &before, FunctionMemory &after,
                      const Trace &trace) {
    BufferChange change{.changeKind = match.changeKind};
    if (match.before >= 0)
        change.before = std::move(before.buffers[match.before]);
    if (match.after >= 0)
        change.after = std::move(after.buffers[match.after]);
    const bool survives = change.before && change.after;
    change.note = survives ? join(differences(*change.before, *change.after), ", ") : describeChange(match);
    if (survives && !change.note.empty())
        change.changeKind = BufferChangeKind::Changed;
    if (!change.note.empty() && match.step != StepIndex::Input)
        change.note += " by " + trace[trace[match.step].start.pass] + " (step " +
                       std::to_string(number(match.step)) + ")";
    return change;
}

/// Returns, for each block of `before`, the index of the same block in `after`, or -1.
std::vector<int> matchBlocks(const FunctionMemory &before, const FunctionMemory &after, bool byId) {
    const auto keysOf = [byId](const FunctionMemory &memory) {
        std::vector<std::uint64_t> keys;
        for (std::size_t i = 0; i < memory.blocks.size(); ++i) {
            const FunctionMemory::Block &block = memory.blocks[i];
            keys.push_back(byId            ? number(block.id)
                           : block.isNamed ? Hash().add(block.name).value()
                                           : memory.links.successors[i].size());
        }
        return keys;
    };
    const std::vector<std::uint64_t> old = keysOf(before);
    const std::vector<std::uint64_t> now = keysOf(after);
    std::vector<int> newIndices(old.size(), -1);
    if (!byId && !std::ranges::all_of(before.blocks, &FunctionMemory::Block::isNamed)) {
        for (const auto &[i, j] : commonSubsequence(old, now))
            newIndices[i] = j;
        return newIndices;
    }
    std::unordered_map<std::uint64_t, int> indices;
    for (int j = 0; j < std::ssize(now); ++j)
        indices.emplace(now[j], j);
    for (std::size_t i = 0; i < old.size(); ++i)
        if (const auto index = indices.find(old[i]); index != indices.end())
            newIndices[i] = index->second;
    return newIndices;
}

/// Maps the positions of one state's buffers from its own block axis to the chart's axis.
class Axis {
public:
    /// `columns` holds each block's column, or -1.
    Axis(std::vector<int> columns, std::size_t count) : columns_(std::move(columns)), next_(count + 1) {
        std::vector<bool> has(count);
        int last = -1;
        for (const int column : columns_)
            if (column >= 0) {
                has[column] = true;
                isInOrder_ &= std::exchange(last, column) < column;
            } else {
                isInOrder_ = false;
            }
        next_[count] = static_cast<int>(count);
        for (std::size_t column = count; column-- > 0;)
            next_[column] = has[column] ? static_cast<int>(column) : next_[column + 1];
    }

    void move(Buffer &buffer) const {
        for (Buffer::Event &event : buffer.events)
            event.at = moved(event.at, static_cast<int>(event.at));
        const bool isWhole =
            buffer.liveRanges == std::vector<LiveRange>{{0, static_cast<double>(columns_.size())}};
        if (isWhole) {
            buffer.liveRanges = {{0, static_cast<double>(next_.back())}};
        } else if (isInOrder_) {
            for (LiveRange &range : buffer.liveRanges)
                range = {moved(range.from, static_cast<int>(range.from)),
                         moved(range.to, static_cast<int>(std::ceil(range.to)) - 1)};
        } else {
            buffer.liveRanges = rearranged(buffer.liveRanges);
        }
    }

private:
    /// Returns the position on the chart's axis, or -1 if the block has no column.
    [[nodiscard]] double moved(double at, int block) const {
        return columns_[block] < 0 ? -1 : at - block + columns_[block];
    }

    [[nodiscard]] std::vector<LiveRange> rearranged(const std::vector<LiveRange> &ranges) const {
        std::vector<LiveRange> pieces;
        for (const LiveRange &range : ranges)
            for (auto block = static_cast<int>(range.from); block < range.to; ++block)
                if (columns_[block] >= 0)
                    append(pieces, {moved(std::max<double>(range.from, block), block),
                                    moved(std::min<double>(range.to, block + 1), block)});
        std::ranges::sort(pieces, {}, &LiveRange::from);
        std::vector<LiveRange> merged;
        for (const LiveRange &piece : pieces)
            append(merged, piece);
        return merged;
    }

    /// Appends a live range, joining it to the previous one across columns that this state does not have.
    void append(std::vector<LiveRange> &ranges, LiveRange piece) const {
        if (!ranges.empty() && ranges.back().to == std::floor(ranges.back().to) &&
            next_[static_cast<std::size_t>(ranges.back().to)] == piece.from)
            ranges.back().to = piece.to;
        else
            ranges.push_back(piece);
    }

    std::vector<int> columns_;
    std::vector<int> next_; ///< For each column, the first column at or after it that this state has.
    bool isInOrder_ = true;
};

void mergeAxes(MemoryChart &chart, const FunctionMemory &before, const FunctionMemory &after) {
    const std::vector<int> newIndices = matchBlocks(before, after, chart.sharesIds);
    std::vector<bool> wanted(before.blocks.size(), after.blocks.empty());
    for (const BufferChange &change : chart.buffers)
        if (change.before && change.changeKind != BufferChangeKind::Same)
            for (const Buffer::Event &event : change.before->events)
                wanted[static_cast<std::size_t>(event.at)] = true;
    // A removed block is placed after the nearest earlier block that still exists.
    std::vector<std::vector<int>> removedBefore(after.blocks.size() + 1);
    std::vector<bool> isOld(after.blocks.size(), !chart.before);
    for (int i = 0, index = 0; i < std::ssize(before.blocks); ++i) {
        if (newIndices[i] >= 0) {
            isOld[newIndices[i]] = true;
            index = newIndices[i] + 1;
        } else if (wanted[i]) {
            removedBefore[index].push_back(i);
        }
    }
    std::vector<int> oldColumns(before.blocks.size(), -1);
    std::vector<int> newColumns(after.blocks.size());
    const auto add = [&](const FunctionMemory::Block &block, ChangeKind changeKind) {
        chart.columns.push_back({block.id, block.name, changeKind, block.events});
        return static_cast<int>(chart.columns.size()) - 1;
    };
    for (std::size_t j = 0; j <= after.blocks.size(); ++j) {
        for (const int i : removedBefore[j])
            oldColumns[i] = add(before.blocks[i], ChangeKind::Removed);
        if (j < after.blocks.size())
            newColumns[j] = add(after.blocks[j], isOld[j] ? ChangeKind::Same : ChangeKind::Added);
    }
    for (std::size_t i = 0; i < newIndices.size(); ++i)
        if (newIndices[i] >= 0) {
            oldColumns[i] = newColumns[newIndices[i]];
            int &events = chart.columns[oldColumns[i]].events;
            events = std::max(events, wanted[i] ? before.blocks[i].events : 0);
        }
    for (std::size_t j = 0; j < after.blocks.size(); ++j)
        for (const int successor : after.links.successors[j])
            chart.edges.emplace_back(newColumns[j], newColumns[successor]);

    const Axis oldAxis(std::move(oldColumns), chart.columns.size());
    const Axis newAxis(std::move(newColumns), chart.columns.size());
    for (BufferChange &change : chart.buffers) {
        if (change.changeKind == BufferChangeKind::Same)
            change.before.reset();
        if (change.before)
            oldAxis.move(*change.before);
        if (change.after)
            newAxis.move(*change.after);
    }
}

} // namespace

bool MemoryChart::differs() const {
    return std::ranges::any_of(
        buffers, [](const BufferChange &one) { return one.changeKind != BufferChangeKind::Same; });
}

MemoryChart chartOf(const FunctionAt &before, const FunctionAt &after) {
    MemoryChart chart{.sharesIds = &before.trace == &after.trace};
    const FunctionAt &known = after.trace.history(after.function).empty() ? before : after;
    chart.function = known.trace.nameAt(known.function, known.step);
    FunctionMemory now = memoryOf(after);
    chart.after = now.totals;
    const bool isOneState = chart.sharesIds && before.step == after.step && before.function == after.function;
    if (isOneState || (chart.sharesIds && before.trace.versionAt(before.function, before.step) ==
                                              after.trace.versionAt(after.function, after.step))) {
        for (Buffer &buffer : now.buffers)
            chart.buffers.push_back({.after = std::move(buffer)});
        mergeAxes(chart, {}, now);
        if (!isOneState)
            chart.before = now.totals;
        return chart;
    }
    FunctionMemory old = memoryOf(before);
    chart.before = old.totals;
    for (const BufferMatch &match : matchBuffers(before, after))
        chart.buffers.push_back(changeOf(match, old, now, after.trace));
    mergeAxes(chart, old, now);
    return chart;
}

const char *nameOf(BufferChangeKind changeKind) {
    return std::array{"same", "changed", "added", "removed", "promoted", "split"}.at(number(changeKind));
}

} // namespace irscope
