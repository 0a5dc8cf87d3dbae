#include "analysis/diff/hiding.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "base/text.h"
#include "syntax/decorations.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_set>

namespace irscope {
namespace {

using Kind = Decoration::Kind;

std::vector<Decoration> hiddenIn(const Line &line, HideOptions hidden) {
    std::vector<Decoration> decorations = decorationsIn(line);
    std::erase_if(decorations, [&](const Decoration &one) {
        return !(one.kind == Kind::Attribute || one.kind == Kind::Group ? hidden.attributes
                                                                        : hidden.metadata);
    });
    return decorations;
}

bool definesGroup(const Line &line) {
    return line.kind == LineKind::Attributes && line.text.starts_with("attributes ");
}

bool definesMetadata(const Line &line) {
    return line.language == Language::Llvm && line.text.starts_with('!');
}

bool listsAttributes(const Line &line) {
    return line.kind == LineKind::Comment && line.text.starts_with("; Function Attrs:");
}

bool isHidden(const Line &line, HideOptions hidden) {
    return isDebugRecord(line)     ? hidden.debugRecords
           : definesMetadata(line) ? hidden.metadata
                                   : hidden.attributes && (definesGroup(line) || listsAttributes(line));
}

/// A listing after the hidden lines and decorations are removed.
struct FilteredListing {
    /// The lines that `isKept` flags are shown in any case.
    FilteredListing(const Listing &whole, HideOptions hidden, const std::vector<bool> &isKept)
        : listing{whole.name, whole.language, {}, whole.blocks} {
        listing.lines.reserve(whole.lines.size());
        std::vector<std::size_t> shownBefore{0};
        std::vector<LineEdit> edits;
        for (const Line &line : whole.lines) {
            const bool shown = isKept[newIndices.size()] || !isHidden(line, hidden);
            newIndices.push_back(shown ? int(listing.lines.size()) : -1);
            if (shown) {
                edits.clear();
                for (const Decoration &decoration : hiddenIn(line, hidden))
                    edits.push_back({decoration.begin, decoration.end});
                listing.lines.emplace_back(line).edit(edits);
                originals.push_back(&line);
            } else if (definesGroup(line)) {
                std::string_view text = line.text;
                takeThrough(text, ' ');
                groups.emplace(takeThrough(text, ' '), attributesInGroup(line.text));
            }
            shownBefore.push_back(listing.lines.size());
        }
        for (ListedBlock &block : listing.blocks) {
            block.begin = shownBefore.at(block.begin);
            block.end = shownBefore.at(block.end);
        }
    }

    Listing listing;
    std::vector<int> newIndices; ///< New index of each original line; -1 if it is hidden.
    std::vector<const Line *> originals;
    /// The attributes of the hidden groups, by their printed names such as "#0".
    std::map<std::string_view, std::vector<std::string_view>> groups;
};

/// The hidden decorations of one line, to be compared with those of its counterpart.
class HiddenParts {
public:
    HiddenParts(const FilteredListing &side, int index, HideOptions hidden)
        : side_(side), line_(*side.originals[index]), decorations_(hiddenIn(line_, hidden)) {
        for (const Decoration &decoration : decorations_) {
            keys_.insert(keyOf(decoration));
            if (const std::vector<std::string_view> *group = groupOf(decoration))
                inGroups_.insert(group->begin(), group->end());
        }
    }

    bool operator==(const HiddenParts &other) const {
        return keys_ == other.keys_ && inGroups_ == other.inGroups_;
    }

    /// Returns the line with the decorations that `other` lacks. Attributes from a group are written in its
    /// place. Sets `differs` if there are any.
    Line against(const HiddenParts &other, bool withDebugInfo, bool &differs) const {
        std::vector<LineEdit> edits;
        for (const Decoration &decoration : decorations_) {
            LineEdit edit{decoration.begin, decoration.end};
            if (const std::vector<std::string_view> *group = groupOf(decoration)) {
                for (const std::string_view attribute : *group)
                    if (!other.inGroups_.contains(attribute))
                        edit.text.append(" ").append(attribute);
                differs |= !edit.text.empty();
            } else if ((withDebugInfo || decoration.kind != Kind::DebugInfo) &&
                       !other.keys_.contains(keyOf(decoration))) {
                differs = true;
                continue;
            }
            edits.push_back(std::move(edit));
        }
        Line line = line_;
        line.edit(edits);
        return line;
    }

private:
    [[nodiscard]] std::string_view textOf(const Decoration &decoration) const {
        return withoutLeading(
            std::string_view(line_.text).substr(decoration.begin, decoration.end - decoration.begin), ", ");
    }

    /// Returns null if the decoration is not a group, or if the listing does not define it.
    [[nodiscard]] const std::vector<std::string_view> *groupOf(const Decoration &decoration) const {
        const auto group = side_.groups.find(textOf(decoration));
        return group == side_.groups.end() ? nullptr : &group->second;
    }

    /// Two runs number their metadata differently, so a node counts by its id where it has one.
    [[nodiscard]] std::uint64_t keyOf(const Decoration &decoration) const {
        const std::string_view text = textOf(decoration);
        const auto node = std::ranges::lower_bound(line_.references, decoration.begin, {}, &Reference::begin);
        if (node != line_.references.end() && node->begin + node->length == decoration.end &&
            node->length <= text.size())
            return Hash().add(text.substr(0, text.size() - node->length)).add(node->id).value();
        return Hash().add(decoration.position).add(text).value();
    }

    const FilteredListing &side_;
    const Line &line_;
    std::vector<Decoration> decorations_;
    std::set<std::uint64_t> keys_;
    std::set<std::string_view> inGroups_;
};

/// Returns true if two lines are equal apart from numbering.
bool equalIgnoringNumbering(const Line &was, const Line &is) {
    if (was.references.size() != is.references.size())
        return false;
    std::string_view old = was.text;
    std::string_view now = is.text;
    for (std::size_t i = was.references.size(); i-- > 0;) {
        const Reference &a = was.references[i];
        const Reference &b = is.references[i];
        const std::string_view oldName = old.substr(a.begin, a.length);
        const std::string_view newName = now.substr(b.begin, b.length);
        const auto isNumbered = [&](std::string_view name) {
            return is.language == Language::Mlir || isAllDigits(name.substr(1));
        };
        const bool same = a.kind == Placeholder::Kind::Result
                              ? oldName == newName || (isNumbered(oldName) && isNumbered(newName))
                              : a.id == b.id || (oldName == newName && !isNumbered(oldName));
        if (a.kind != b.kind || !same || old.substr(a.begin + a.length) != now.substr(b.begin + b.length))
            return false;
        old = old.substr(0, a.begin);
        now = now.substr(0, b.begin);
    }
    return old == now;
}

/// Appends the removed and added lines between two unmoved lines. A line that was recreated in place and
/// differs only in hidden parts is paired with its old form.
void addRun(Comparison &result, std::vector<Comparison::Entry> &removed,
            std::vector<Comparison::Entry> &added) {
    const auto textHashes = [&](const std::vector<Comparison::Entry> &entries) {
        std::vector<std::uint64_t> hashes;
        for (const Comparison::Entry &entry : entries) {
            const Line &line = result.lineOf(entry);
            const bool mayPair = (entry.before < 0 || entry.after < 0) && line.kind == LineKind::Instruction;
            hashes.push_back(
                (mayPair ? Hash().add(line.text).add(number(line.block)) : Hash().add(&entry)).value());
        }
        return hashes;
    };
    std::vector<std::pair<int, int>> pairs;
    if (!removed.empty() && !added.empty())
        pairs = commonSubsequence(textHashes(removed), textHashes(added));
    pairs.emplace_back(removed.size(), added.size());
    int i = 0;
    int j = 0;
    for (const auto &[x, y] : pairs) {
        result.entries.insert(result.entries.end(), removed.begin() + i, removed.begin() + x);
        result.entries.insert(result.entries.end(), added.begin() + j, added.begin() + y);
        if (x < std::ssize(removed))
            result.entries.push_back({LineChange::Changed, removed[x].before, added[y].after, true});
        i = x + 1;
        j = y + 1;
    }
    removed.clear();
    added.clear();
}

/// Flags the lines of one side that are shown, although hidden in general, because they changed.
std::vector<bool> keptLines(const Comparison &comparison, bool isAfter, bool withDebugInfo) {
    const std::vector<Line> &lines = (isAfter ? comparison.after : comparison.before).lines;
    // A log may have only the comment to say which attributes a function has.
    const bool hasGroups = std::ranges::any_of(comparison.before.lines, definesGroup) ||
                           std::ranges::any_of(comparison.after.lines, definesGroup);
    std::vector<bool> isKept(lines.size());
    for (const Comparison::Entry &entry : comparison.entries)
        if (const int index = isAfter ? entry.after : entry.before;
            index >= 0 && entry.mark != LineChange::Same)
            isKept[index] = (withDebugInfo && isDebugRecord(lines[index])) || definesMetadata(lines[index]) ||
                            (!hasGroups && listsAttributes(lines[index]));
    return isKept;
}

/// The values that each side of a comparison mentions.
class MentionedValues {
public:
    explicit MentionedValues(const Comparison &comparison)
        : before_(valuesIn(comparison.before)), after_(valuesIn(comparison.after)) {}

    /// Equal text can refer to other values. That is a change unless a new value replaced a deleted one.
    [[nodiscard]] bool haveSameOperands(const Line &was, const Line &is) const {
        return std::ranges::equal(was.references, is.references, [&](const Reference &a, const Reference &b) {
            return a.kind == Placeholder::Kind::Annotation || a.id == b.id ||
                   (!after_.contains(a.id) && !before_.contains(b.id));
        });
    }

private:
    static std::unordered_set<std::uint32_t> valuesIn(const Listing &listing) {
        std::unordered_set<std::uint32_t> ids;
        for (const Line &line : listing.lines)
            for (const Reference &reference : line.references)
                if (reference.kind != Placeholder::Kind::Annotation)
                    ids.insert(reference.id);
        return ids;
    }

    std::unordered_set<std::uint32_t> before_;
    std::unordered_set<std::uint32_t> after_;
};

/// Restores the decorations in which the two lines of each entry differ. If there are none and the rest is
/// equal, the entry becomes unchanged.
void showDifferences(Comparison &result, const FilteredListing &before, const FilteredListing &after,
                     HideOptions hidden, bool withDebugInfo) {
    std::optional<MentionedValues> values; // Few comparisons need them.
    for (Comparison::Entry &entry : result.entries) {
        if (!entry.textChanged)
            continue;
        Line &was = result.before.lines[entry.before];
        Line &is = result.after.lines[entry.after];
        const HiddenParts old(before, entry.before, hidden);
        const HiddenParts now(after, entry.after, hidden);
        if (old == now && was.key == is.key)
            continue;
        bool differs = false;
        was = old.against(now, withDebugInfo, differs);
        is = now.against(old, withDebugInfo, differs);
        const bool isRecreated = was.key != is.key;
        if (differs || (isRecreated && was.text != is.text))
            continue;
        if (isRecreated && !values)
            values.emplace(result);
        if (isRecreated ? values->haveSameOperands(was, is) : equalIgnoringNumbering(was, is)) {
            entry.textChanged = false;
            entry.mark = entry.mark == LineChange::Changed ? LineChange::Same : entry.mark;
        }
    }
}

/// Returns true if lines differ in more than numbering, while their decorations are still hidden.
bool codeDiffers(const Comparison &bare) {
    return std::ranges::any_of(bare.entries, [&](const Comparison::Entry &entry) {
        if (entry.mark != LineChange::Changed)
            return entry.mark != LineChange::Same;
        const Line &was = bare.before.lines[entry.before];
        const Line &is = bare.after.lines[entry.after];
        return was.key == is.key && !equalIgnoringNumbering(was, is);
    });
}

Comparison filter(const Comparison &comparison, HideOptions hidden, bool withDebugInfo) {
    FilteredListing before(comparison.before, hidden, keptLines(comparison, false, withDebugInfo));
    FilteredListing after(comparison.after, hidden, keptLines(comparison, true, withDebugInfo));
    Comparison result{std::move(before.listing), std::move(after.listing)};
    result.entries.reserve(comparison.entries.size());
    std::vector<Comparison::Entry> removed;
    std::vector<Comparison::Entry> added;
    for (const Comparison::Entry &whole : comparison.entries) {
        Comparison::Entry entry{whole.mark, whole.before < 0 ? -1 : before.newIndices[whole.before],
                                whole.after < 0 ? -1 : after.newIndices[whole.after], whole.textChanged};
        if (entry.before < 0 && entry.after < 0)
            continue;
        if (entry.before < 0 || entry.after < 0) {
            // Two lines of a log can be matched although only one of them is hidden.
            if (whole.mark == (entry.after < 0 ? LineChange::MovedTo : LineChange::MovedFrom))
                continue;
            entry = {entry.after < 0 ? LineChange::Removed : LineChange::Added, entry.before, entry.after};
        }
        if (isOld(entry.mark) || isNew(entry.mark)) {
            (isOld(entry.mark) ? removed : added).push_back(entry);
            continue;
        }
        if (!removed.empty() || !added.empty())
            addRun(result, removed, added);
        result.entries.push_back(entry);
    }
    addRun(result, removed, added);
    if (!withDebugInfo && comparison.differs && !codeDiffers(result))
        return filter(comparison, hidden, true);
    showDifferences(result, before, after, hidden, withDebugInfo);
    result.countChanges();
    return result;
}

} // namespace

Listing withoutHidden(const Listing &listing, HideOptions hidden) {
    return FilteredListing(listing, hidden, std::vector<bool>(listing.lines.size())).listing;
}

Comparison withoutHidden(const Comparison &comparison, HideOptions hidden) {
    if (hidden == HideOptions())
        return comparison;
    Comparison result = filter(comparison, hidden, false);
    if (result.differs != comparison.differs)
        return comparison;
    return result;
}

} // namespace irscope
