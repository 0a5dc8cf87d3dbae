/// Small operations on text that do not depend on the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace irscope {

[[nodiscard]] constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

[[nodiscard]] constexpr bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Returns true for a character of an identifier in C, C++ or Rust. Every byte outside ASCII counts as one.
[[nodiscard]] constexpr bool isInSourceIdentifier(char c) {
    return isLetter(c) || isDigit(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

/// Returns true for a byte of UTF-8 that does not start a character.
[[nodiscard]] constexpr bool isContinuationByte(char c) {
    return (c & 0xC0) == 0x80;
}

[[nodiscard]] inline std::string lowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) { return isLetter(c) ? char(c | 0x20) : c; });
    return text;
}

/// Returns true for empty text too.
[[nodiscard]] constexpr bool isAllDigits(std::string_view text) {
    return std::ranges::all_of(text, isDigit);
}

[[nodiscard]] constexpr std::string_view withoutLeading(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// Returns the text before the next `end`, and removes both from `text`.
constexpr std::string_view takeThrough(std::string_view &text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

/// Returns text such as "1 call" or "3 calls".
[[nodiscard]] inline std::string counted(std::size_t count, const std::string &noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

inline void append(std::vector<std::string> &words, const std::vector<std::string> &more) {
    words.insert(words.end(), more.begin(), more.end());
}

[[nodiscard]] inline std::string join(const std::vector<std::string> &words, const char *separator) {
    std::string text;
    for (const std::string &word : words)
        text += (&word == words.data() ? "" : separator) + word;
    return text;
}

} // namespace irscope
