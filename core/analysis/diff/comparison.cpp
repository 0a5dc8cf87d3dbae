#include "analysis/diff/comparison.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace irscope {
namespace {

using Ids = std::unordered_set<std::uint32_t>;

Ids blocksOf(const Listing &listing) {
    Ids ids;
    for (const ListedBlock &block : listing.blocks)
        ids.insert(number(block.id));
    return ids;
}

/// Returns, for each line of `after`, the index of the matching line of `before`, or -1.
std::vector<int> matchLines(const Listing &before, const Listing &after) {
    std::unordered_map<std::uint64_t, int> unmatched(before.lines.size());
    for (int i = 0; i < std::ssize(before.lines); ++i)
        unmatched.emplace(before.lines[i].key, i);
    std::vector<int> origins(after.lines.size(), -1);
    for (std::size_t j = 0; j < after.lines.size(); ++j)
        if (const auto found = unmatched.extract(after.lines[j].key))
            origins[j] = found.mapped();

    // A line that was deleted and recreated with the same text in the same block counts as unchanged.
    const auto textHash = [](const Line &line) {
        return Hash().add(line.text).add(line.kind == LineKind::Label ? 0 : number(line.block)).value();
    };
    std::unordered_map<std::uint64_t, std::vector<int>> removed;
    for (int i = int(before.lines.size()); !unmatched.empty() && i-- > 0;)
        if (unmatched.contains(before.lines[i].key))
            removed[textHash(before.lines[i])].push_back(i);
    for (std::size_t j = 0; j < after.lines.size(); ++j) {
        const auto candidates = origins[j] < 0 ? removed.find(textHash(after.lines[j])) : removed.end();
        if (candidates != removed.end() && !candidates->second.empty() &&
            after.lines[j].kind != LineKind::Label) {
            origins[j] = candidates->second.back();
            candidates->second.pop_back();
        }
    }
    return origins;
}

/// Decides whether two matched lines differ in more than numbering.
class LineComparer {
public:
    LineComparer(const Listing &before, const Listing &after) : before_(before), after_(after) {}

    bool differs(const Line &was, const Line &is) {
        if (was.content == is.content)
            return false;
        if (was.text != is.text || was.references.size() != is.references.size())
            return true;
        // Equal text can refer to other values. That is a change unless a new value replaced a deleted one.
        if (old_.empty()) {
            old_ = defined(before_);
            new_ = defined(after_);
        }
        return !std::ranges::equal(
            was.references, is.references, [&](const Reference &a, const Reference &b) {
                const bool isValue = a.kind != Placeholder::Kind::Annotation;
                return a.id == b.id || (isValue && !new_.contains(a.id) && !old_.contains(b.id));
            });
    }

private:
    static Ids defined(const Listing &listing) {
        Ids ids = blocksOf(listing);
        for (const Line &line : listing.lines)
            for (const Reference &reference : line.references)
                if (reference.kind == Placeholder::Kind::Result)
                    ids.insert(reference.id);
        return ids;
    }

    const Listing &before_;
    const Listing &after_;
    Ids old_;
    Ids new_;
};

/// Returns, for each line of `after`, true if the line has not moved.
std::vector<bool> findUnmoved(const Listing &before, const Listing &after, const std::vector<int> &origins) {
    const Ids oldBlocks = blocksOf(before);
    const Ids newBlocks = blocksOf(after);
    std::vector<int> weights(origins.size());
    for (std::size_t j = 0; j < origins.size(); ++j) {
        if (origins[j] < 0)
            continue;
        const ValueId from = before.lines[origins[j]].block;
        const ValueId to = after.lines[j].block;
        // Going between two blocks that exist on both sides is always a move, however many lines go together.
        // Splitting or merging blocks changes an instruction's block without moving it.
        if (from == to)
            weights[j] = 8;
        else if (!newBlocks.contains(number(from)) || !oldBlocks.contains(number(to)))
            weights[j] = 1;
    }
    return longestIncreasingSubsequence(origins, weights);
}

/// Returns the offset of a comment that LLVM has padded to a fixed column, or npos.
std::size_t paddedComment(const Line &line) {
    constexpr std::size_t assemblyColumn = 40;
    const std::string &text = line.text;
    if (line.language == Language::Llvm && line.kind == LineKind::Label && !line.references.empty())
        return text.find(';', line.references.front().length + 1);
    if (line.language != Language::Assembly)
        return std::string::npos;
    const std::size_t start = text.find_first_not_of(' ', text.find("  ", assemblyColumn - 2));
    return text.find_first_of("#/;@!", start) == start ? start : std::string::npos;
}

/// An outline lists a metadata node only once it has been edited in place. This adds its text from before
/// that to the earlier outline, so that the edit shows as a changed line.
void addUneditedNodes(Listing &earlier, const Listing &later, const Trace &trace, StepIndex step) {
    std::vector<Line> added;
    for (const Line &line : later.lines)
        if (line.kind == LineKind::Attributes && line.value != ValueId::None &&
            std::ranges::find(earlier.lines, line.key, &Line::key) == earlier.lines.end())
            added.push_back(annotationLine(trace, AnnotationId{line.references.at(0).id}, step));
    if (added.empty() || trace.members(step).empty())
        return;
    const auto end =
        earlier.lines.begin() + std::ssize(listGlobal(trace, trace.members(step).front(), step).lines);
    earlier.lines.insert(end, added.begin(), added.end());
}

} // namespace

void Comparison::countChanges() {
    counts = {};
    differs = false;
    for (const Entry &entry : entries) {
        differs |= entry.mark != LineChange::Same;
        if (lineOf(entry).kind == LineKind::Instruction && entry.mark != LineChange::MovedFrom) {
            counts.added += entry.mark == LineChange::Added;
            counts.removed += entry.mark == LineChange::Removed;
            counts.moved += entry.mark == LineChange::MovedTo;
            counts.changed += entry.textChanged;
        }
    }
}

Listing listForComparison(const Trace &trace, ValueId id, StepIndex step) {
    constexpr std::size_t assemblyIndent = 8;
    Listing listing = listGlobal(trace, id, step, WithAttributes::Yes);
    for (Line &line : listing.lines) {
        const std::size_t comment = paddedComment(line);
        if (comment == std::string::npos)
            continue;
        const std::size_t last = line.text.find_last_not_of(' ', comment - 1);
        line.erase(std::min(last == std::string::npos ? assemblyIndent : last + 3, comment), comment);
    }
    return listing;
}

Comparison compare(Listing before, Listing after) {
    const std::vector<int> origins = matchLines(before, after);
    const std::vector<bool> unmoved = findUnmoved(before, after, origins);
    std::vector<int> newIndices(before.lines.size(), -1);
    std::vector<bool> textChanged(after.lines.size());
    LineComparer comparer(before, after);
    for (int j = 0; j < std::ssize(origins); ++j)
        if (origins[j] >= 0) {
            newIndices[origins[j]] = j;
            textChanged[j] = comparer.differs(before.lines[origins[j]], after.lines[j]);
        }

    Comparison result{std::move(before), std::move(after)};
    for (int i = 0, j = 0; i < std::ssize(newIndices) || j < std::ssize(origins);) {
        Comparison::Entry entry;
        if (i < std::ssize(newIndices) && newIndices[i] < 0)
            entry = {LineChange::Removed, i, -1};
        else if (i < std::ssize(newIndices) && !unmoved[newIndices[i]])
            entry = {LineChange::MovedFrom, i, newIndices[i], textChanged[newIndices[i]]};
        else if (origins[j] < 0)
            entry = {LineChange::Added, -1, j};
        else if (!unmoved[j])
            entry = {LineChange::MovedTo, origins[j], j, textChanged[j]};
        else
            entry = {textChanged[j] ? LineChange::Changed : LineChange::Same, i, j, textChanged[j]};
        i += !isNew(entry.mark);
        j += !isOld(entry.mark);
        result.entries.push_back(entry);
    }
    result.countChanges();
    return result;
}

Comparison compare(const Trace &trace, ValueId id, StepIndex from, StepIndex to) {
    if (id == ValueId::None) {
        Listing before = listOutline(trace, from);
        Listing after = listOutline(trace, to);
        if (from < to)
            addUneditedNodes(before, after, trace, from);
        else
            addUneditedNodes(after, before, trace, to);
        return compare(std::move(before), std::move(after));
    }
    return compare(listForComparison(trace, id, from), listForComparison(trace, id, to));
}

std::vector<ValueId> functionsChanged(const Trace &trace, StepIndex from, StepIndex to) {
    std::vector<ValueId> changed;
    for (const ValueId id : trace.functions())
        if (trace.changesBetween(id, from, to))
            changed.push_back(id);
    return changed;
}

} // namespace irscope
