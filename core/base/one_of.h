/// Compares a word with several others.
#pragma once

#include <algorithm>
#include <string_view>

namespace irscope {

[[nodiscard]] constexpr bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

} // namespace irscope
