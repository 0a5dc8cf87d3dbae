#include "worker/log/mlir/aliases.h"

#include "base/hash.h"
#include "worker/log/mlir/structure.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;

constexpr std::size_t longestExpansion = 2000;
constexpr int maxDepth = 256;
constexpr std::uint64_t hashBase = 0x1b873593cc9e2d5;

/// Returns a * b + c modulo the prime 2^61 - 1.
std::uint64_t multiplyAdd(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;
    const __uint128_t sum = __uint128_t{a} * b + c;
    return (std::uint64_t(sum & prime) + std::uint64_t(sum >> 61)) % prime;
}

/// A location inside another is printed without its "loc()".
bool isLocation(StringRef text) {
    return text.starts_with("loc(") && text.ends_with(')');
}

StringRef withoutFrame(StringRef text) {
    return isLocation(text) ? text.drop_front(4).drop_back() : text;
}

/// Returns true if the printer may have left out the name of an inner attribute, as in `#a.b<c = <1>>`.
bool mayLackNames(StringRef text) {
    return llvm::any_of(std::array{" <", "<<", "[<", "{<", "(<"},
                        [&](StringRef bare) { return text.contains(bare); });
}

} // namespace

StringRef sigilledName(StringRef text) {
    if (text.size() < 2 || (text[0] != '#' && text[0] != '!') || (!isLetter(text[1]) && text[1] != '_'))
        return {};
    return text.take_front(1 + text.drop_front().take_while(isInName).size());
}

StringRef definedAlias(StringRef line) {
    const StringRef name = sigilledName(line);
    return line.drop_front(name.size()).starts_with(" = ") ? name : StringRef();
}

void Aliases::setDefinitions(StringRef above, StringRef below) {
    below = below.split("{-#").first;
    const std::uint64_t hash = Hash().add(hashOf(above)).add(hashOf(below)).value();
    if (std::exchange(hash_, hash) == hash)
        return;
    definitions_.clear();
    known_.clear();
    text_ = (above + below).str();
    for (const StringRef line : llvm::split(text_, '\n'))
        if (const StringRef name = definedAlias(line); !name.empty()) {
            const StringRef text = definitions_[name].text = line.drop_front(name.size() + 3);
            if (text.starts_with('!'))
                aliasedTypes_.insert(sigilledName(text));
        }
}

void Aliases::TextHash::append(StringRef text) {
    for (const unsigned char c : text)
        append(TextHash{c, hashBase});
}

void Aliases::TextHash::append(const TextHash &other) {
    value = multiplyAdd(value, other.power, other.value);
    power = multiplyAdd(power, other.power, 0);
}

void Aliases::Expansion::append(StringRef text, bool isName) {
    isWhole &= start.size() + text.size() <= longestExpansion;
    start += text.take_front(longestExpansion - start.size());
    TextHash own;
    own.append(text);
    hash.append(own);
    if (!isName)
        hashWithoutNames.append(own);
}

void Aliases::Expansion::append(const Expansion &other) {
    isWhole &= other.isWhole && start.size() + other.start.size() <= longestExpansion;
    start.append(other.start, 0, longestExpansion - start.size());
    hadAlias = true;
    hash.append(other.hash);
    hashWithoutNames.append(other.hashWithoutNames);
}

const Aliases::Expansion &Aliases::expansionOf(Definition &definition, int depth) {
    if (definition.expansion)
        return *definition.expansion;
    definition.expansion.emplace(); // This ends the recursion in a damaged dump.
    Expansion expansion;
    expand(withoutFrame(definition.text), depth + 1, expansion);
    return definition.expansion.emplace(std::move(expansion));
}

/// Appends the text without its aliases and the numbers of distinct attributes.
void Aliases::expand(StringRef text, int depth, Expansion &expansion) {
    const auto skip = [&](std::size_t at, std::size_t length) {
        expansion.append(text.take_front(at));
        text = text.drop_front(at + length);
    };
    for (std::size_t at = 0; (at = text.find_first_of("\"#![", at)) != StringRef::npos;) {
        const StringRef rest = text.drop_front(at);
        const StringRef name = sigilledName(rest);
        if (const auto found = depth < maxDepth ? definitions_.find(name) : definitions_.end();
            found != definitions_.end()) {
            skip(std::exchange(at, 0), name.size());
            expansion.append(expansionOf(found->second, depth));
        } else if (name.starts_with('#') && rest.drop_front(name.size()).starts_with('<')) {
            skip(std::exchange(at, 0), name.size());
            expansion.append(name, true);
        } else if (text.take_front(at + 1).ends_with(distinctPrefix)) {
            skip(std::exchange(at, 0) + 1, rest.drop_front().take_while(llvm::isDigit).size());
        } else {
            at += rest[0] == '"' ? lengthOfString(rest) : 1;
        }
    }
    expansion.append(text);
}

Alias Aliases::of(StringRef text) {
    const auto [known, isNew] = known_.try_emplace(text);
    if (!isNew)
        return known->second;
    const auto defined = definitions_.find(text);
    Expansion whole;
    expand(withoutFrame(text), 0, whole);
    std::string expansion = whole.isWhole ? whole.start
                                          : whole.start.substr(0, longestExpansion / 4) + "... " +
                                                llvm::utohexstr(whole.hash.value);
    if (isLocation(defined == definitions_.end() ? text : defined->second.text))
        expansion = "loc(" + expansion + ')';
    const TextId spelling = expansion == text ? TextId::Empty : tables_.intern(text);
    const TemplateId content = tables_.intern(LineTemplate{LineKind::Attributes, std::move(expansion)});
    const TemplateId partner = partnerOf(content, whole, text);
    return known->second = {annotationOf(partner, 0), partner == content ? spelling : tables_.intern(text)};
}

/// An alias tells the names of inner attributes that the same text in full can lack. Returns the content that
/// was seen earlier in the other form, or else `content`.
TemplateId Aliases::partnerOf(TemplateId content, const Expansion &expansion, StringRef text) {
    const auto [known, isNew] = partners_.try_emplace(content, content);
    if (!isNew || (!expansion.hadAlias && !mayLackNames(text)))
        return known->second;
    const std::uint64_t hash =
        Hash().add(expansion.hashWithoutNames.value).add(sigilledName(expansion.start)).value();
    if (std::deque<TemplateId> &others = unpaired_[{hash, !expansion.hadAlias}]; !others.empty()) {
        known->second = others.front();
        others.pop_front();
    } else {
        unpaired_[{hash, expansion.hadAlias}].push_back(content);
    }
    return known->second;
}

AnnotationId Aliases::variantOf(AnnotationId annotation, std::uint32_t n) {
    return n == 0 ? annotation : annotationOf(contents_.lookup(annotation), n);
}

AnnotationId Aliases::annotationOf(TemplateId content, std::uint32_t variant) {
    AnnotationId &id = annotations_[{content, variant}];
    if (id == AnnotationId::None) {
        id = tables_.add(
            Annotation{.number = tables_.annotationCount(), .lineTemplate = content, .isMlir = true});
        contents_[id] = content;
    }
    return id;
}

} // namespace irscope::log::mlir
