#include "demangle/readable_names.h"

#include "base/hash.h"
#include "base/text.h"
#include "demangle/schemes.h"

#include <charconv>
#include <map>

namespace irscope {
namespace {

constexpr std::size_t longestName = 90;
/// Overloads that would be longer with their parameters get a hash instead.
constexpr std::size_t longestOverload = 56;
constexpr std::size_t longestTypeWithArguments = 32;
constexpr std::size_t hashDigits = 32;

/// Returns the byte outside ASCII that LLVM's escape at the start of the text stands for, or 0.
char escapedByte(std::string_view text) {
    unsigned char byte = 0;
    if (text.size() >= 3 && text[0] == '\\')
        std::from_chars(text.data() + 1, text.data() + 3, byte, 16);
    return byte >= 0x80 ? char(byte) : '\0';
}

/// Returns the length of a name that rustc makes from a constant's hash, or 0.
std::size_t lengthOfHashedName(std::string_view text) {
    for (const std::string_view prefix : {"alloc_", "anon."})
        if (text.starts_with(prefix) &&
            text.size() - withoutLeading(text.substr(prefix.size()), "0123456789abcdef").size() ==
                prefix.size() + hashDigits)
            return prefix.size() + hashDigits;
    return 0;
}

/// The inliner adds ".i" to a value's name at each level. Returns the length of three or more of these, or 0.
std::size_t lengthOfInlinerSuffixes(std::string_view text) {
    std::size_t end = 0;
    while (text.substr(end).starts_with(".i") &&
           (end + 2 == text.size() || !isInSourceIdentifier(text[end + 2])))
        end += 2;
    return end >= 6 ? end : 0;
}

/// Returns the length of what may be a symbol at the start of the text, or 0.
std::size_t lengthOfSymbol(std::string_view text) {
    if (!text.starts_with("_Z") && !text.starts_with("_R"))
        return lengthOfHashedName(text);
    std::size_t end = lengthOfLegacyRust(text);
    if (end == 0)
        while (end < text.size() && !text.substr(end).starts_with("$local") &&
               (isInSourceIdentifier(text[end]) || escapedByte(text.substr(end))))
            ++end;
    for (const std::string_view hash : {".__uniq.", ".llvm."})
        if (text.substr(end).starts_with(hash))
            end = text.size() - withoutLeading(text.substr(end + hash.size()), "0123456789").size();
    return end;
}

/// Calls `found` with the range of each possible symbol, and of each run of the inliner's suffixes.
void findCandidates(std::string_view text, const auto &found) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const std::size_t length = text[at] == '.' ? lengthOfInlinerSuffixes(text.substr(at)) : 0) {
            found(at, at + length);
            at += length - 1;
            continue;
        }
        if (text[at] != '_' && text[at] != 'a')
            continue;
        const std::string_view before = text.substr(0, at);
        // A private symbol in assembly has a prefix.
        if (at > 0 && (isLetter(before.back()) || isDigit(before.back())) && !before.ends_with(".L"))
            continue;
        if (const std::size_t length = lengthOfSymbol(text.substr(at)); length > 0) {
            found(at, at + length);
            at += length - 1;
        }
    }
}

/// Returns the first identifiers of a symbol that cannot be parsed. LLVM cuts the names of blocks at 1024
/// bytes.
std::string firstIdentifiers(std::string_view symbol) {
    std::vector<std::string> identifiers;
    while (!symbol.empty() && identifiers.size() < 3) {
        std::size_t length = 0;
        const char *end = std::from_chars(symbol.data(), symbol.data() + symbol.size(), length).ptr;
        symbol.remove_prefix(std::max<std::size_t>(end - symbol.data(), 1));
        if (length < 3 || length > std::min(symbol.size(), longestName) || isDigit(symbol[0]))
            continue;
        identifiers.emplace_back(symbol.substr(0, length));
        symbol.remove_prefix(length);
    }
    return join(identifiers, "::") + "…";
}

/// Returns an empty string if the text is not a mangled name.
std::string demangled(std::string_view text, NameDetail detail) {
    if (text.starts_with('.'))
        return detail == NameDetail::Full ? "" : ".i^" + std::to_string(text.size() / 2);
    if (lengthOfHashedName(text) > 0)
        return std::string(detail == NameDetail::Full ? text
                           : text.starts_with("anon") ? "anon"
                                                      : text.substr(0, 12));
    std::string symbol;
    for (text = text.substr(0, std::min(text.find(".llvm."), text.find(".__uniq."))); !text.empty();) {
        const char byte = escapedByte(text);
        symbol += byte ? byte : text[0];
        text.remove_prefix(byte ? 3 : 1);
    }
    std::string name = demangleRust(symbol, detail);
    if (name.empty())
        name = demangleItanium(symbol, detail);
    return name.empty() && symbol.size() > longestName ? firstIdentifiers(symbol) : name;
}

/// Cuts a long name at its start, since the function's own name is at the end.
std::string limited(std::string name) {
    if (name.size() <= longestName)
        return name;
    std::size_t cut = std::min(name.find("::", name.size() - longestName), name.size() - longestName / 2);
    while (cut < name.size() && isContinuationByte(name[cut]))
        ++cut;
    return "…" + name.substr(cut);
}

std::string typeName(std::string_view type, NameDetail detail) {
    for (const std::string_view keyword : {"class.", "struct.", "union."})
        type.remove_prefix(type.starts_with(keyword) ? keyword.size() : 0);
    std::string name(type.substr(0, longestSymbol));
    for (const std::string_view implicit : {"__cxx11::", "__1::", "(anonymous namespace)::"})
        for (std::size_t at = 0; (at = name.find(implicit, at)) != name.npos;)
            name.erase(at, implicit.size());
    std::string withArguments = shortenPath(name, true);
    return detail != NameDetail::Short || withArguments.size() <= longestTypeWithArguments
               ? withArguments
               : shortenPath(name, false);
}

/// Makes the values of `names` distinct from each other and from `taken`. `nameOf` gives more detail on a
/// key.
void lengthenEqual(std::unordered_map<std::string, std::string> &names, std::unordered_set<std::string> taken,
                   std::string (*nameOf)(std::string_view, NameDetail)) {
    std::map<std::string, std::vector<std::string>> groups;
    for (const auto &[key, name] : names)
        if (!name.empty())
            groups[name].push_back(key);
    std::erase_if(groups, [&](const auto &group) {
        return taken.insert(group.first).second && group.second.size() == 1;
    });
    for (auto &[name, keys] : groups) {
        std::ranges::sort(keys);
        for (const NameDetail detail : {NameDetail::Parameters, NameDetail::Arguments}) {
            std::map<std::string, std::vector<std::string>> longer;
            for (const std::string &key : keys)
                if (names[key] == name)
                    longer[nameOf(key, detail)].push_back(key);
            for (const auto &[candidate, owners] : longer)
                if (taken.insert(candidate).second && owners.size() == 1 &&
                    candidate.size() <= longestOverload)
                    names[owners.front()] = candidate;
        }
        // A hash, unlike a counter, is the same in every view and at every step.
        for (const std::string &key : keys) {
            std::string &own = names[key];
            if (own != name)
                continue;
            own += '#';
            Hash hash = Hash().add(key);
            for (int digits = 0; digits < 3 || !taken.insert(own).second; ++digits)
                own += "0123456789abcdef"[hash.add(digits).value() % 16];
        }
    }
}

std::string replaced(std::string_view text, const std::vector<NameShortener::Match> &matches) {
    std::string result;
    std::size_t done = 0;
    for (const NameShortener::Match &match : matches) {
        result.append(text.substr(done, match.begin - done)).append(*match.name);
        done = match.end;
    }
    return result.append(text.substr(done));
}

} // namespace

std::vector<NameShortener::Match> NameShortener::findSymbols(std::string_view text) {
    std::vector<Match> matches;
    findCandidates(text, [&](std::size_t begin, std::size_t end) {
        const auto [entry, isNew] = symbols_.try_emplace(std::string(text.substr(begin, end - begin)));
        if (isNew)
            entry->second = limited(demangled(entry->first, NameDetail::Short));
        if (!entry->second.empty())
            matches.push_back({begin, end, &entry->second});
    });
    return matches;
}

std::string NameShortener::shortened(std::string_view text) {
    return replaced(text, findSymbols(text));
}

const std::string *NameShortener::addType(std::string_view name) {
    const auto [entry, isNew] = types_.try_emplace(std::string(name));
    if (isNew)
        entry->second = limited(typeName(name, NameDetail::Short));
    return &entry->second;
}

void NameShortener::distinguish() {
    lengthenEqual(symbols_, reserved_, demangled);
    lengthenEqual(types_, {}, typeName);
}

std::string readableName(std::string_view text) {
    NameShortener shortener;
    const std::vector<NameShortener::Match> matches = shortener.findSymbols(text);
    if (matches.size() > 1)
        shortener.distinguish();
    return replaced(text, matches);
}

std::vector<std::string> readableNames(std::span<const std::string> texts) {
    NameShortener shortener;
    std::vector<std::vector<NameShortener::Match>> matches;
    for (const std::string &text : texts)
        if (matches.emplace_back(shortener.findSymbols(text)).empty())
            shortener.reserve(text);
    shortener.distinguish();
    std::vector<std::string> names;
    names.reserve(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i)
        names.push_back(replaced(texts[i], matches[i]));
    return names;
}

std::string fullName(std::string_view text) {
    std::string result;
    std::size_t done = 0;
    findCandidates(text, [&](std::size_t begin, std::size_t end) {
        if (const std::string name = demangled(text.substr(begin, end - begin), NameDetail::Full);
            !name.empty()) {
            result.append(text.substr(done, begin - done)).append(name);
            done = end;
        }
    });
    return result.append(text.substr(done));
}

std::string nameTooltip(std::string_view symbol) {
    std::string name = fullName(symbol);
    return name == symbol ? name : name.append("\n").append(symbol);
}

} // namespace irscope
