#include "analysis/diff/hiding.h"

#include "analysis/diff/change_counts.h"
#include "base/hash.h"
#include "base/subsequence.h"

#include <algorithm>
#include <cctype>

namespace irscope {
namespace {

using Stretch = std::pair<std::size_t, std::size_t>;

bool isDigit(unsigned char c) {
    return std::isdigit(c);
}

/// Where the text has ", !kind !7" or machine IR's ", debug-location !7". A function's have no comma. It goes
/// by the text, since not every trace knows its metadata.
std::vector<Stretch> attachmentsIn(std::string_view text) {
    std::vector<Stretch> stretches;
    bool inString = false;
    for (std::size_t at = 2; at + 1 < text.size(); ++at) {
        inString ^= text[at] == '"';
        if (inString || text[at] != '!' || text[at - 1] != ' ' || !isDigit(text[at + 1]))
            continue;
        const std::size_t space = text.rfind(' ', at - 2);
        if (space == std::string_view::npos || space == 0)
            continue;
        const std::string_view kind = text.substr(space + 1, at - space - 2);
        const bool isKind = kind.size() > 1 && kind[0] == '!' && !isDigit(kind[1]) &&
                            kind.find_first_of("{(\",") == std::string_view::npos;
        if (isKind || kind == "debug-location")
            stretches.emplace_back(space - (text[space - 1] == ','),
                                   std::find_if_not(text.begin() + at + 1, text.end(), isDigit) -
                                       text.begin());
    }
    return stretches;
}

bool mayHaveMetadata(const Listing &listing, const Line &line) {
    return (listing.language == Language::Llvm || listing.language == Language::Machine) &&
           (line.kind == LineKind::Instruction || line.kind == LineKind::Header) &&
           line.text.find('!') != std::string::npos;
}

void dropAttachments(Line &line) {
    const std::vector<Stretch> stretches = attachmentsIn(line.text);
    for (std::size_t i = stretches.size(); i-- > 0;) {
        const auto [begin, end] = stretches[i];
        line.text.erase(begin, end - begin);
        std::erase_if(line.references,
                      [&](const Reference &one) { return one.begin >= begin && one.begin < end; });
        for (Reference &reference : line.references)
            if (reference.begin >= end)
                reference.begin -= end - begin;
    }
}

bool isHidden(const Listing &listing, const Line &line, HideOptions hidden) {
    return line.kind == LineKind::Debug
               ? hidden.debugRecords
               : hidden.metadata && line.text.starts_with('!') && mayHaveMetadata(listing, line);
}

/// What is left of one side.
struct Remainder {
    Remainder(const Listing &whole, HideOptions hidden)
        : listing{whole.name, whole.language, {}, whole.blocks} {
        listing.lines.reserve(whole.lines.size());
        std::vector<std::size_t> shownBefore{0};
        for (const Line &line : whole.lines) {
            const bool shown = !isHidden(whole, line, hidden);
            places.push_back(shown ? int(listing.lines.size()) : -1);
            if (shown)
                listing.lines.push_back(line);
            if (shown && hidden.metadata && mayHaveMetadata(whole, line))
                dropAttachments(listing.lines.back());
            shownBefore.push_back(listing.lines.size());
        }
        for (ListedBlock &block : listing.blocks) {
            block.begin = shownBefore.at(block.begin);
            block.end = shownBefore.at(block.end);
        }
    }

    Listing listing;
    std::vector<int> places; ///< Of each of the whole listing's lines; -1 for a hidden one.
};

/// Whether two lines say the same, apart from numbering.
bool readAlike(const Line &was, const Line &is) {
    if (was.references.size() != is.references.size())
        return false;
    std::string_view old = was.text;
    std::string_view now = is.text;
    for (std::size_t i = was.references.size(); i-- > 0;) {
        const Reference &a = was.references[i];
        const Reference &b = is.references[i];
        const std::string_view oldName = old.substr(a.begin, a.length);
        const std::string_view newName = now.substr(b.begin, b.length);
        const auto isNumbered = [](std::string_view name) {
            return std::ranges::all_of(name.substr(1), isDigit);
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

/// Adds what went and came between two unmoved lines. A line that was made again in its place, with nothing
/// new but metadata, now reads as the one that it was.
void addRun(Comparison &result, std::vector<Comparison::Entry> &gone, std::vector<Comparison::Entry> &come) {
    const auto wordings = [&](const std::vector<Comparison::Entry> &entries) {
        std::vector<std::uint64_t> hashes;
        for (const Comparison::Entry &entry : entries) {
            const Line &line = result.lineOf(entry);
            const bool mayPair = (entry.before < 0 || entry.after < 0) && line.kind == LineKind::Instruction;
            hashes.push_back(
                (mayPair ? Hash().add(line.text).add(number(line.block)) : Hash().add(&entry)).value());
        }
        return hashes;
    };
    std::vector<std::pair<int, int>> twins;
    if (!gone.empty() && !come.empty())
        twins = commonSubsequence(wordings(gone), wordings(come));
    twins.emplace_back(gone.size(), come.size());
    int i = 0;
    int j = 0;
    for (const auto &[x, y] : twins) {
        result.entries.insert(result.entries.end(), gone.begin() + i, gone.begin() + x);
        result.entries.insert(result.entries.end(), come.begin() + j, come.begin() + y);
        if (x < std::ssize(gone))
            result.entries.push_back({LineChange::Same, gone[x].before, come[y].after});
        i = x + 1;
        j = y + 1;
    }
    gone.clear();
    come.clear();
}

} // namespace

std::optional<Comparison> withoutHidden(const Comparison &comparison, HideOptions hidden) {
    const auto hasAny = [&](const Listing &listing) {
        return std::ranges::any_of(listing.lines, [&](const Line &line) {
            return line.kind == LineKind::Debug ? hidden.debugRecords
                                                : hidden.metadata && mayHaveMetadata(listing, line);
        });
    };
    if (hidden == HideOptions() || (!hasAny(comparison.before) && !hasAny(comparison.after)))
        return std::nullopt;

    Remainder before(comparison.before, hidden);
    Remainder after(comparison.after, hidden);
    Comparison result{std::move(before.listing), std::move(after.listing)};
    result.entries.reserve(comparison.entries.size());
    std::vector<Comparison::Entry> gone;
    std::vector<Comparison::Entry> come;
    for (const Comparison::Entry &whole : comparison.entries) {
        Comparison::Entry entry{whole.mark, whole.before < 0 ? -1 : before.places[whole.before],
                                whole.after < 0 ? -1 : after.places[whole.after], whole.textChanged};
        if (entry.before < 0 && entry.after < 0)
            continue;
        if (entry.before < 0 || entry.after < 0) { // Lines of different kinds are never matched.
            (entry.after < 0 ? gone : come).push_back(entry);
            continue;
        }
        const Line &was = result.before.lines[entry.before];
        const Line &is = result.after.lines[entry.after];
        const bool wasCut = was.text.size() != comparison.before.lines[whole.before].text.size() ||
                            is.text.size() != comparison.after.lines[whole.after].text.size();
        if (entry.textChanged && wasCut && readAlike(was, is)) {
            entry.textChanged = false;
            entry.mark = entry.mark == LineChange::Changed ? LineChange::Same : entry.mark;
        }
        if (isOld(entry.mark) || isNew(entry.mark)) {
            (isOld(entry.mark) ? gone : come).push_back(entry);
            continue;
        }
        if (!gone.empty() || !come.empty())
            addRun(result, gone, come);
        result.entries.push_back(entry);
    }
    addRun(result, gone, come);
    countChanges(result);
    return result;
}

} // namespace irscope
