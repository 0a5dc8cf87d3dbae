#include "worker/log/tokens.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace irscope::log {

using llvm::StringRef;

StringRef nameAt(StringRef text) {
    const StringRef name = irscope::nameAt(text);
    return name.starts_with('"') && name.contains('\n') ? name.take_front(name.find('\n') + 1) : name;
}

std::optional<std::uint32_t> numberOf(StringRef name) {
    std::uint32_t value = 0;
    if (name.empty() || !llvm::isDigit(name[0]) || name.getAsInteger(10, value))
        return std::nullopt;
    return value;
}

std::optional<StringRef> labelIn(StringRef line) {
    if (line.starts_with(' '))
        return line.ltrim() == "; No predecessors!" ? std::optional(StringRef()) : std::nullopt;
    const bool isCommented = line.consume_front(commentedLabel);
    const StringRef name = nameAt(line);
    StringRef rest = line.drop_front(name.size());
    const bool hasColon = rest.consume_front(":");
    if (name.empty() || !(hasColon || isCommented) ||
        !(rest.ltrim().empty() || rest.ltrim().starts_with(';')))
        return std::nullopt;
    return name;
}

std::optional<Tag> takeTag(StringRef &text) {
    if (text.size() < 2 || (text[0] != '!' && text[0] != '#') || !llvm::isDigit(text[1]))
        return std::nullopt;
    constexpr std::size_t longest = 10;
    std::uint32_t value = 0;
    std::size_t end = 1;
    for (; end < text.size() && end < longest && llvm::isDigit(text[end]); ++end)
        value = value * 10 + (text[end] - '0');
    const Tag tag{value << 1 | (text[0] == '#')};
    text = text.drop_front(end);
    return tag;
}

StringRef forEachTag(StringRef text, llvm::function_ref<void(StringRef, Tag)> visit) {
    for (std::size_t at = 0; at < text.size();) {
        // '!', '"' and '#' are consecutive in ASCII.
        if (static_cast<unsigned char>(text[at] - '!') > 2) {
            ++at;
            continue;
        }
        if (StringRef rest = text.drop_front(at); rest[0] == '"') {
            at += nameAt(rest).size();
        } else if (const std::optional<Tag> tag = takeTag(rest)) {
            visit(text.take_front(at), *tag);
            text = rest;
            at = 0;
        } else {
            ++at;
        }
    }
    return text;
}

std::uint64_t hashOf(StringRef text) {
    return llvm::xxh3_64bits(text);
}

} // namespace irscope::log
