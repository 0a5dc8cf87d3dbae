#include "analysis/diff/hiding.h"

#include "base/hash.h"
#include "base/subsequence.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace irscope {
namespace {

using TextRange = std::pair<std::size_t, std::size_t>;

/// Returns the ranges of metadata attachments: ", !kind !7" (no comma on a function), or machine IR's ",
/// debug-location !7". It parses the text, because not every trace records its metadata.
std::vector<TextRange> attachmentsIn(std::string_view text) {
    std::vector<TextRange> ranges;
    for (Lexer lexer(text); lexer.next();) {
        const std::size_t at = lexer.offset();
        if (!lexer.isNumbered('!') || at < 2 || text[at - 1] != ' ')
            continue;
        const std::size_t space = text.rfind(' ', at - 2);
        if (space == std::string_view::npos || space == 0)
            continue;
        const std::string_view kind = text.substr(space + 1, at - space - 2);
        const bool isKind = kind.size() > 1 && kind[0] == '!' && !isDigit(kind[1]) &&
                            kind.find_first_of("{(\",") == std::string_view::npos;
        if (isKind || kind == "debug-location")
            ranges.emplace_back(space - (text[space - 1] == ','), at + lexer.lexeme().size());
    }
    return ranges;
}

bool mayHaveMetadata(const Line &line) {
    return (line.language == Language::Llvm || line.language == Language::Machine) &&
           (line.kind == LineKind::Instruction || line.kind == LineKind::Header) &&
           line.text.find('!') != std::string::npos;
}

void dropAttachments(Line &line) {
    const std::vector<TextRange> ranges = attachmentsIn(line.text);
    for (std::size_t i = ranges.size(); i-- > 0;)
        line.erase(ranges[i].first, ranges[i].second);
}

bool isHidden(const Line &line, HideOptions hidden) {
    return line.kind == LineKind::Debug
               ? hidden.debugRecords
               : hidden.metadata && line.text.starts_with('!') && mayHaveMetadata(line);
}

/// One side of a comparison after the hidden lines and attachments are removed.
struct FilteredListing {
    FilteredListing(const Listing &whole, HideOptions hidden)
        : listing{whole.name, whole.language, {}, whole.blocks} {
        listing.lines.reserve(whole.lines.size());
        std::vector<std::size_t> shownBefore{0};
        for (const Line &line : whole.lines) {
            const bool shown = !isHidden(line, hidden);
            newIndices.push_back(shown ? int(listing.lines.size()) : -1);
            if (shown)
                listing.lines.push_back(line);
            if (shown && hidden.metadata && mayHaveMetadata(line))
                dropAttachments(listing.lines.back());
            shownBefore.push_back(listing.lines.size());
        }
        for (ListedBlock &block : listing.blocks) {
            block.begin = shownBefore.at(block.begin);
            block.end = shownBefore.at(block.end);
        }
    }

    Listing listing;
    std::vector<int> newIndices; ///< New index of each original line; -1 if it is hidden.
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
        const auto isNumbered = [](std::string_view name) { return isAllDigits(name.substr(1)); };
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
/// differs only in metadata becomes unchanged.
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
            result.entries.push_back({LineChange::Same, removed[x].before, added[y].after});
        i = x + 1;
        j = y + 1;
    }
    removed.clear();
    added.clear();
}

} // namespace

std::optional<Comparison> withoutHidden(const Comparison &comparison, HideOptions hidden) {
    const auto hasAny = [&](const Listing &listing) {
        return std::ranges::any_of(listing.lines, [&](const Line &line) {
            return line.kind == LineKind::Debug ? hidden.debugRecords
                                                : hidden.metadata && mayHaveMetadata(line);
        });
    };
    if (hidden == HideOptions() || (!hasAny(comparison.before) && !hasAny(comparison.after)))
        return std::nullopt;

    FilteredListing before(comparison.before, hidden);
    FilteredListing after(comparison.after, hidden);
    Comparison result{std::move(before.listing), std::move(after.listing)};
    result.entries.reserve(comparison.entries.size());
    std::vector<Comparison::Entry> removed;
    std::vector<Comparison::Entry> added;
    for (const Comparison::Entry &whole : comparison.entries) {
        Comparison::Entry entry{whole.mark, whole.before < 0 ? -1 : before.newIndices[whole.before],
                                whole.after < 0 ? -1 : after.newIndices[whole.after], whole.textChanged};
        if (entry.before < 0 && entry.after < 0)
            continue;
        if (entry.before < 0 || entry.after < 0) { // Lines of different kinds are never matched.
            (entry.after < 0 ? removed : added).push_back(entry);
            continue;
        }
        const Line &was = result.before.lines[entry.before];
        const Line &is = result.after.lines[entry.after];
        const bool wasCut = was.text.size() != comparison.before.lines[whole.before].text.size() ||
                            is.text.size() != comparison.after.lines[whole.after].text.size();
        if (entry.textChanged && wasCut && equalIgnoringNumbering(was, is)) {
            entry.textChanged = false;
            entry.mark = entry.mark == LineChange::Changed ? LineChange::Same : entry.mark;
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
    result.countChanges();
    return result;
}

} // namespace irscope
