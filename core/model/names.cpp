#include "model/names.h"

#include "base/hash.h"
#include "base/text.h"

#include <algorithm>

namespace irscope {

std::string printedName(Language language, const std::string &name) {
    const auto plain = [](char c) { return isDigit(c) || isLetter(c) || c == '-' || c == '.' || c == '_'; };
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
        const std::string_view word = takeThrough(name, '_');
        if (!isAllDigits(word))
            hash.add(word);
    }
    return hash.value();
}

} // namespace irscope
