#include "model/names.h"

#include "base/hash.h"

#include <algorithm>

namespace irscope {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

} // namespace

std::string printedName(Language language, const std::string &name) {
    const auto plain = [](char c) {
        return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' || c == '.' ||
               c == '_';
    };
    if (language != Language::Llvm || (!isDigit(name.front()) && std::ranges::all_of(name, plain)))
        return name;
    std::string text = "\"";
    for (const unsigned char c : name) {
        if (c == '\\')
            text += "\\\\";
        else if (c >= ' ' && c <= '~' && c != '"')
            text += static_cast<char>(c);
        else
            text += {'\\', "0123456789ABCDEF"[c >> 4], "0123456789ABCDEF"[c & 15]};
    }
    return text + '"';
}

std::uint64_t hashSpirvName(std::string_view name) {
    Hash hash;
    while (!name.empty()) {
        const std::string_view word = name.substr(0, name.find('_'));
        if (!std::ranges::all_of(word, isDigit))
            hash.add(word);
        name.remove_prefix(std::min(word.size() + 1, name.size()));
    }
    return hash.value();
}

} // namespace irscope
