/// Compares a word with several others.
#pragma once

#include <algorithm>
#include <string_view>

namespace irscope {

[[nodiscard]] constexpr bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

[[nodiscard]] constexpr bool startsWithAny(std::string_view text,
                                           std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

} // namespace irscope
