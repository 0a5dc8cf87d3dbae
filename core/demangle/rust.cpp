#include "base/function_names.h"
#include "base/text.h"
#include "demangle/schemes.h"

#include <llvm/Demangle/Demangle.h>

#include <array>
#include <charconv>
#include <memory>

namespace irscope {
namespace {

/// Removes a length and an identifier from the start of the text. Returns the identifier, which may be empty.
std::string_view takeIdentifier(std::string_view &text) {
    std::size_t length = 0;
    const std::size_t digits =
        std::from_chars(text.data(), text.data() + text.size(), length).ptr - text.data();
    if (length > text.size() - digits)
        return {};
    const std::string_view identifier = text.substr(digits, length);
    text.remove_prefix(digits + length);
    return identifier;
}

/// Returns the text for an escape such as `LT` or `u20`, or an empty string.
std::string unescaped(std::string_view escape) {
    static constexpr std::array<std::string_view, 8> names = {"SP", "BP", "RF", "LT", "GT", "LP", "RP", "C"};
    if (const auto name = std::ranges::find(names, escape); name != names.end())
        return {"@*&<>(),"[name - names.begin()]};
    std::uint32_t code = 0;
    const char *end = escape.data() + escape.size();
    if (!escape.starts_with('u') || std::from_chars(escape.data() + 1, end, code, 16).ptr != end ||
        code < ' ' || code == 0x7F || code > 0x10FFFF)
        return {};
    const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    std::string utf8{char((following == 0 ? 0 : 0xFF80 >> following) | code >> 6 * following)};
    for (int i = following; i-- > 0;)
        utf8 += char(0x80 | (code >> 6 * i & 0x3F));
    return utf8;
}

/// LLVM reads a legacy symbol as C++, and leaves Rust's escapes and the hash in it.
std::string demangleLegacy(std::string_view symbol) {
    std::string path;
    symbol.remove_prefix(3);
    for (std::string_view segment; !(segment = takeIdentifier(symbol)).empty() && symbol != "E";) {
        path += path.empty() ? "" : "::";
        for (segment.remove_prefix(segment.starts_with("_$")); !segment.empty();) {
            const std::size_t end = segment[0] == '$' ? segment.find('$', 1) : segment.npos;
            const std::string escape = end == segment.npos ? "" : unescaped(segment.substr(1, end - 1));
            const bool separates = segment.starts_with("..");
            path += !escape.empty() ? std::string_view(escape) : separates ? "::" : segment.substr(0, 1);
            segment.remove_prefix(!escape.empty() ? end + 1 : separates ? 2 : 1);
        }
    }
    // The "-" of a function type's arrow is mangled as a dot.
    for (std::size_t at = 0; (at = path.find(" .> ", at)) != path.npos;)
        path[++at] = '-';
    return path;
}

bool isInIdentifier(char c) {
    return isLetter(c) || isDigit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

/// Returns the length of the text up to and including the bracket that closes its first character.
std::size_t lengthOfBrackets(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += (text[at] == '<') - (text[at] == '>' && text[at - 1] != '-');
        if (depth == 0)
            return at + 1;
    }
    return text.size();
}

} // namespace

std::size_t lengthOfLegacyRust(std::string_view text) {
    if (!text.starts_with("_ZN"))
        return 0;
    std::string_view rest = text.substr(3);
    int segments = 0;
    for (std::string_view segment; !(segment = takeIdentifier(rest)).empty(); ++segments) {
        if (!std::ranges::all_of(segment, [](char c) { return isInIdentifier(c) || c == '$' || c == '.'; }))
            return 0;
        if (segments > 0 && isRustHash(segment) && rest.starts_with('E'))
            return text.size() - rest.size() + 1;
    }
    return 0;
}

std::string shortenPath(std::string_view path, bool keepsArguments) {
    std::string text;
    int depth = 0;
    while (!path.empty()) {
        const bool isTurbofish = path.starts_with("::<") && !path.starts_with("::<impl ");
        if (isTurbofish || (path[0] == '<' && !text.empty() && isInIdentifier(text.back()))) {
            path.remove_prefix(isTurbofish ? 2 : 0);
            if (!keepsArguments) {
                path.remove_prefix(lengthOfBrackets(path));
                continue;
            }
        }
        if (depth > 0 && path.size() > 2 && path.starts_with("::") && isInIdentifier(path[2]) &&
            isInIdentifier(text.back())) {
            while (isInIdentifier(text.back())) // An opening bracket ends this loop.
                text.pop_back();
            path.remove_prefix(2);
        } else if (path.starts_with("{{") || path.starts_with("}}")) {
            text += path[0];
            path.remove_prefix(2);
        } else {
            depth += (path[0] == '<') - (path[0] == '>' && depth > 0 && text.back() != '-');
            text += path[0];
            path.remove_prefix(1);
        }
    }
    return text;
}

std::string demangleRust(std::string_view symbol, NameDetail detail) {
    std::string path;
    if (symbol.empty() || symbol.size() > longestSymbol)
        return path;
    if (lengthOfLegacyRust(symbol) == symbol.size()) {
        path = demangleLegacy(symbol);
    } else if (isModerateRustV0(symbol)) {
        const std::unique_ptr<char, decltype(&std::free)> text(llvm::rustDemangle(symbol), std::free);
        path = text ? text.get() : "";
    }
    if (detail == NameDetail::Full)
        return path;
    // An inherent method is `<a::Type>::method` in v0, and `a::Type::method` in the legacy scheme.
    if (path.size() > 1 && path[0] == '<' && isLetter(path[1])) {
        const std::size_t end = lengthOfBrackets(path) - 1;
        if (shortenPath(std::string_view(path).substr(1, end - 1), false).find(' ') == path.npos)
            path.erase(end, 1).erase(0, 1);
    }
    return shortenPath(path, detail != NameDetail::Short);
}

} // namespace irscope
