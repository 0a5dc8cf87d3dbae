#include "syntax/lexer.h"

#include <charconv>

namespace irscope {

std::string_view nameAt(std::string_view text) {
    if (text.starts_with('"')) // LLVM escapes a quote as \22, so the next quote ends the string.
        return text.substr(0, std::min(text.find('"', 1), text.size() - 1) + 1);
    return {text.begin(), std::ranges::find_if_not(text, [](char c) { return isInName(c); })};
}

std::string unquoted(std::string_view name) {
    if (!name.starts_with('"'))
        return std::string(name);
    name.remove_prefix(1);
    name.remove_suffix(name.ends_with('"'));
    std::string text;
    for (unsigned char byte = 0; !name.empty();) {
        const bool isHex = name.size() >= 3 && name[0] == '\\' &&
                           std::from_chars(&name[1], &name[1] + 2, byte, 16).ptr == &name[1] + 2;
        text += isHex ? static_cast<char>(byte) : name[0];
        name.remove_prefix(isHex ? 3 : name.starts_with("\\\\") ? 2 : 1);
    }
    return text;
}

std::string_view firstGlobalIn(std::string_view line) {
    for (Lexer lexer(line); lexer.next();)
        if (lexer.first() == '@')
            return lexer.name();
    return line.substr(line.size());
}

bool Lexer::next() {
    begin_ = end_;
    if (begin_ == text_.size())
        return false;
    const char c = first();
    const std::size_t name = begin_ + (c == '%' || c == '@' || c == '!' || c == '#');
    end_ = c == ';' ? std::min(text_.find('\n', begin_), text_.size())
                    : std::max(name + nameAt(text_.substr(name)).size(), begin_ + 1);
    return true;
}

} // namespace irscope
