#include "worker/log/mlir/aliases.h"

#include "base/hash.h"
#include "worker/log/mlir/structure.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::log::mlir {
namespace {

using llvm::StringRef;

/// Aliases of debug information refer to each other, and their expansions can grow exponentially.
constexpr std::size_t longestExpansion = 2000;
constexpr int maxDepth = 256;

} // namespace

StringRef sigilledName(StringRef text) {
    if (text.size() < 2 || (text[0] != '#' && text[0] != '!') || !(isLetter(text[1]) || text[1] == '_'))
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

std::string Aliases::expand(StringRef text, int depth) {
    const bool isLocation = text.starts_with("loc(");
    std::string expansion;
    for (std::size_t at = 0; (at = text.find_first_of("\"#!", at)) != StringRef::npos;) {
        const StringRef name = sigilledName(text.drop_front(at));
        const auto found = depth < maxDepth ? definitions_.find(name) : definitions_.end();
        if (found == definitions_.end()) {
            at +=
                text[at] == '"' ? lengthOfString(text.drop_front(at)) : std::max<std::size_t>(name.size(), 1);
            continue;
        }
        Definition &definition = found->second;
        if (!definition.expansion) {
            definition.expansion = name; // This ends the recursion in a damaged dump.
            definition.expansion = expand(definition.text, depth + 1);
        }
        // A location inside another is printed without its own "loc()".
        StringRef inner = *definition.expansion;
        if (isLocation && inner.consume_front("loc("))
            inner.consume_back(")");
        expansion.append(text.take_front(at)).append(inner);
        text = text.drop_front(std::exchange(at, 0) + name.size());
    }
    expansion += text;
    for (std::size_t at = 0; (at = expansion.find(distinctPrefix, at)) != std::string::npos;) {
        at += distinctPrefix.size();
        expansion.erase(at, StringRef(expansion).substr(at).take_while(llvm::isDigit).size());
    }
    if (expansion.size() > longestExpansion)
        expansion = expansion.substr(0, longestExpansion / 4) + "... " + llvm::utohexstr(hashOf(expansion)) +
                    expansion.back();
    return expansion;
}

Alias Aliases::of(StringRef text) {
    const auto [known, isNew] = known_.try_emplace(text);
    if (!isNew)
        return known->second;
    std::string expansion = expand(text, 0);
    const TextId spelling = expansion == text ? TextId::Empty : tables_.intern(text);
    const TemplateId content = tables_.intern(LineTemplate{LineKind::Attributes, std::move(expansion)});
    return known->second = {annotationOf(content, 0), spelling};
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
