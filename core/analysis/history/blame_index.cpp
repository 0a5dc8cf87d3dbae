#include "analysis/history/blame_index.h"

#include "base/hash.h"
#include "model/names.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace irscope {
namespace {

using Kind = BlameIndex::Entry::Kind;

const Version &absent() {
    static const Version nothing;
    return nothing;
}

/// Removes most of the elements that two lists share, in linear time. It resynchronizes after a short
/// difference and gives up after a long one.
template <class Index>
std::array<std::vector<Index>, 2> withoutCommonRuns(std::span<const Index> before,
                                                    std::span<const Index> after) {
    constexpr std::ptrdiff_t reach = 32;
    std::array<std::vector<Index>, 2> rest;
    const std::ptrdiff_t tail =
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
    const auto oldEnd = before.end() - tail;
    const auto newEnd = after.end() - tail;
    auto old = before.begin();
    auto now = after.begin();
    const auto skipTo = [&](auto &at, auto end, Index wanted, std::vector<Index> &skipped) {
        const auto limit = at + std::min(reach, end - at);
        const auto found = std::find(at, limit, wanted);
        if (found != limit)
            skipped.insert(skipped.end(), std::exchange(at, found), found);
        return found != limit;
    };
    for (std::ptrdiff_t misses = 0; misses < reach;) {
        std::tie(old, now) = std::mismatch(old, oldEnd, now, newEnd);
        if (old == oldEnd || now == newEnd)
            break;
        if (skipTo(old, oldEnd, *now, rest[0]) || skipTo(now, newEnd, *old, rest[1])) {
            misses = 0;
        } else {
            rest[0].push_back(*old++);
            rest[1].push_back(*now++);
            misses = old != oldEnd && now != newEnd && *old == *now ? 0 : misses + 1;
        }
    }
    rest[0].insert(rest[0].end(), old, oldEnd);
    rest[1].insert(rest[1].end(), now, newEnd);
    return rest;
}

/// Calls `removed` for each index that is only in `first`, then `added` for each that is only in `second`.
template <class Index>
void forEachDifference(std::span<const Index> first, std::span<const Index> second,
                       SparseArray<Index, std::uint32_t> &marks, std::uint32_t &lastMark, auto removed,
                       auto added) {
    const auto [before, after] = withoutCommonRuns(first, second);
    const std::uint32_t inAfter = ++lastMark;
    const std::uint32_t inBoth = ++lastMark;
    for (const Index index : after)
        marks[index] = inAfter;
    for (const Index index : before) {
        if (std::uint32_t &mark = marks[index]; mark == inAfter)
            mark = inBoth;
        else
            removed(index);
    }
    for (const Index index : after)
        if (marks[index] == inAfter)
            added(index);
}

} // namespace

BlameIndex::BlameIndex(const Trace &trace, ValueId global, Depth depth)
    : trace_(trace), global_(global), depth_(depth), old_(&absent()), before_(trace), after_(trace) {}

bool BlameIndex::extendTo(StepIndex step) {
    const std::size_t known = indexedChanges_;
    const std::span<const Trace::Change> changes = trace_.history(global_);
    for (; indexedChanges_ < changes.size() && changes[indexedChanges_].step <= step; ++indexedChanges_) {
        step_ = changes[indexedChanges_].step;
        indexVersion(changes[indexedChanges_].version ? *changes[indexedChanges_].version : absent());
    }
    lastStep_ = std::max(lastStep_, step);
    return indexedChanges_ != known;
}

void BlameIndex::indexVersion(const Version &version) {
    removed_.clear();
    added_.clear();
    addedOrRemovedBlocks_.clear();
    indexHeader(version);
    if (depth_ == Depth::Body)
        indexBlocks(version);
    matchById(version);
    matchByText(version);
    for (const InstructionInBlock &line : removed_)
        addEntry(Kind::Deleted, line.instruction->id);
    for (const InstructionInBlock &line : added_)
        addEntry(Kind::Created, line.instruction->id);
    old_ = &version;
}

void BlameIndex::indexHeader(const Version &version) {
    indexLines(old_->headerLines, version.headerLines, ValueId::None);
    bool renamed = isRenamed(old_->name, version.name, version);
    // SPIR-V's parameters have lines of their own.
    const auto argumentsOf = [](const Version &one) {
        return one.language == Language::Spirv ? std::span<const Argument>() : std::span(one.arguments);
    };
    const std::span<const Argument> before = argumentsOf(*old_);
    const std::span<const Argument> after = argumentsOf(version);
    if (!std::ranges::equal(before, after)) {
        for (const Argument &argument : before)
            if (std::ranges::count(after, argument.id, &Argument::id) == 0)
                addEntry(Kind::Deleted, argument.id);
        for (const Argument &argument : after) {
            const auto was = std::ranges::find(before, argument.id, &Argument::id);
            if (was == before.end() || was->name != argument.name)
                addEntry(was == before.end() ? Kind::Created : Kind::Changed, argument.id);
            renamed |= was != before.end() && was->name != argument.name;
        }
    }
    // Renaming changes the header line that holds the name, but not the users.
    if (renamed && old_ != &absent() && &version != &absent())
        addEntry(Kind::Changed, global_);
}

void BlameIndex::indexBlocks(const Version &version) {
    std::vector<const Block *> removed;
    std::unordered_map<ValueId, const Block *> former;
    forEachDifference<BlockIndex>(
        old_->blocks, version.blocks, blockMarks_, mark_,
        [&](BlockIndex index) { former[trace_[index].id] = removed.emplace_back(&trace_[index]); },
        [&](BlockIndex index) {
            const Block &block = trace_[index];
            if (const auto was = former.extract(block.id)) {
                if (isRenamed(was.mapped()->name, block.name, version))
                    addEntry(Kind::Changed, block.id);
                indexLines(was.mapped()->instructions, block.instructions, block.id);
            } else {
                addEntry(Kind::Created, block.id);
                addedOrRemovedBlocks_.insert(block.id);
                indexLines({}, block.instructions, block.id);
            }
        });
    for (const Block *block : removed)
        if (former.contains(block->id)) {
            addEntry(Kind::Deleted, block->id);
            addedOrRemovedBlocks_.insert(block->id);
            indexLines(block->instructions, {}, block->id);
        }
}

void BlameIndex::indexLines(std::span<const InstructionIndex> before, std::span<const InstructionIndex> after,
                            ValueId block) {
    const auto addTo = [&](std::vector<InstructionInBlock> &lines) {
        return [&lines, this, block](InstructionIndex index) {
            // Comments and labels carry the id of the value that they precede.
            const LineKind kind = trace_[trace_[index].lineTemplate].kind;
            if (kind != LineKind::Comment && kind != LineKind::Label)
                lines.push_back({&trace_[index], block});
        };
    };
    forEachDifference(before, after, lineMarks_, mark_, addTo(removed_), addTo(added_));
}

void BlameIndex::matchById(const Version &version) {
    if (removed_.empty() || added_.empty())
        return;
    for (InstructionInBlock &line : removed_)
        removedById_[line.instruction->id] = &line;
    for (InstructionInBlock &line : added_) {
        InstructionInBlock *found = std::exchange(removedById_[line.instruction->id], nullptr);
        if (!found)
            continue;
        InstructionInBlock &was = *found;
        if (was.block != line.block)
            addEntry(addedOrRemovedBlocks_.contains(was.block) || addedOrRemovedBlocks_.contains(line.block)
                         ? Kind::Regrouped
                         : Kind::Moved,
                     line.instruction->id);
        if (differs(*was.instruction, *line.instruction, version))
            addEntry(Kind::Changed, line.instruction->id);
        was = line = {};
    }
    eraseMatchedLines();
    for (const InstructionInBlock &line : removed_)
        removedById_[line.instruction->id] = nullptr;
}

void BlameIndex::matchByText(const Version &version) {
    if (removed_.empty() || added_.empty())
        return;
    // Printing is slow, so a cheap hash selects the candidates first.
    const auto cheapHashOf = [&](const InstructionInBlock &line) {
        const Instruction &own = *line.instruction;
        return Hash()
            .add(number(line.block))
            .add(number(own.lineTemplate))
            .add(hasResult(trace_[own.lineTemplate]) ? number(own.name) : 0);
    };
    std::unordered_set<std::uint64_t> cheapHashes;
    for (const InstructionInBlock &line : added_)
        cheapHashes.insert(cheapHashOf(line).value());
    // Each list is in reverse order.
    std::unordered_map<std::uint64_t, std::vector<InstructionInBlock *>> candidates;
    for (std::size_t i = removed_.size(); i-- > 0;)
        if (Hash hash = cheapHashOf(removed_[i]); cheapHashes.contains(hash.value())) {
            readNames(version);
            candidates[hash.add(before_.print(*removed_[i].instruction)).value()].push_back(&removed_[i]);
        }
    if (candidates.empty())
        return;
    for (InstructionInBlock &line : added_) {
        const auto alike = candidates.find(cheapHashOf(line).add(after_.print(*line.instruction)).value());
        if (alike == candidates.end() || alike->second.empty())
            continue;
        InstructionInBlock &was = *alike->second.back();
        alike->second.pop_back();
        bind(line.instruction->id, currentValueIndex(was.instruction->id));
        addEntry(Kind::Recreated, line.instruction->id);
        if (differs(*was.instruction, *line.instruction, version))
            addEntry(Kind::Changed, line.instruction->id);
        was = line = {};
    }
    eraseMatchedLines();
}

void BlameIndex::eraseMatchedLines() {
    for (std::vector<InstructionInBlock> *lines : {&removed_, &added_})
        std::erase_if(*lines, [](const InstructionInBlock &line) { return !line.instruction; });
}

void BlameIndex::readNames(const Version &version) {
    if (after_.version() == old_)
        std::swap(before_, after_);
    before_.setVersion(*old_, previous(step_));
    after_.setVersion(version, step_);
}

bool BlameIndex::isRenamed(TextId was, TextId is, const Version &version) const {
    return was != is &&
           (version.language != Language::Spirv || hashSpirvName(trace_[was]) != hashSpirvName(trace_[is]));
}

bool BlameIndex::differs(const Instruction &was, const Instruction &is, const Version &version) {
    if (&was == &is)
        return false;
    const bool renamed = isRenamed(was.name, is.name, version);
    if (was.lineTemplate != is.lineTemplate || (renamed && hasResult(trace_[is.lineTemplate])))
        return true;
    if (!renamed && was.location == is.location && was.operands == is.operands)
        return false;
    readNames(version);
    if (before_.print(was) != after_.print(is))
        return true;
    // Equal text can refer to other values. That is a change unless a new value replaced a deleted one.
    return std::ranges::any_of(trace_[is.lineTemplate].placeholders, [&](const Placeholder &placeholder) {
        if (placeholder.kind != Placeholder::Kind::Local)
            return false;
        const ValueId old{was.operands.at(placeholder.operand)};
        const ValueId now{is.operands.at(placeholder.operand)};
        return old != now && (after_.isLocal(old) || before_.isLocal(now));
    });
}

void BlameIndex::bind(ValueId value, std::uint32_t valueIndex) {
    std::uint32_t &latest = latestIdRanges_[value];
    idRanges_.push_back({step_, valueIndex, latest});
    latest = idRanges_.size();
}

std::uint32_t BlameIndex::currentValueIndex(ValueId value) const {
    return idRanges_.at(latestIdRanges_.get(value) - 1).valueIndex;
}

void BlameIndex::addEntry(Entry::Kind kind, ValueId value) {
    if (kind == Kind::Created) {
        bind(value, lastLinks_.size());
        lastLinks_.push_back(0);
    } else if (latestIdRanges_.get(value) == 0) {
        return; // A function or global may have no line of its own.
    }
    std::uint32_t &last = lastLinks_[currentValueIndex(value)];
    if (last != 0 && links_[last - 1].entry.kind == kind && links_[last - 1].entry.step == step_)
        return;
    links_.push_back({{kind, step_, value}, last});
    last = links_.size();
}

std::vector<BlameIndex::Entry> BlameIndex::entriesOf(ValueId value, StepIndex near) const {
    const std::uint32_t latest = latestIdRanges_.get(value);
    if (latest == 0)
        return {};
    const IdRange *range = &idRanges_[latest - 1];
    while (range->from > near && range->earlier != 0)
        range = &idRanges_[range->earlier - 1];
    std::vector<Entry> entries;
    for (std::uint32_t at = lastLinks_[range->valueIndex]; at != 0; at = links_[at - 1].earlier)
        entries.push_back(links_[at - 1].entry);
    std::ranges::reverse(entries);
    return entries;
}

std::optional<CloneSource> BlameIndex::cloneSourceOf(ValueId copy, StepIndex step) const {
    const auto [sources, isNew] = cloneSources_.try_emplace(step);
    if (isNew)
        sources->second = cloneSourcesOf(trace_, global_, step);
    const auto found = sources->second.find(copy);
    return found == sources->second.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Blame> BlameIndex::blame(ValueId value, StepIndex step) const {
    std::optional<Blame> blame;
    for (const Entry &entry : entriesOf(value, step)) {
        if (entry.step > step)
            break;
        if (entry.kind == Kind::Created)
            blame = Blame{entry.step};
        else if (entry.kind == Kind::Changed)
            blame->changed = entry.step;
        else if (entry.kind == Kind::Moved)
            blame->moved = entry.step;
        else if (entry.kind == Kind::Deleted)
            return std::nullopt;
    }
    return blame;
}

} // namespace irscope
