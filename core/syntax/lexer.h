/// Splits LLVM IR into names, strings and comments. It accepts any text, from any version of LLVM.
#pragma once

#include "base/text.h"

#include <string>

namespace irscope {

[[nodiscard]] constexpr bool isInName(char c) {
    return isLetter(c) || isDigit(c) || c == '.' || c == '_' || c == '-' || c == '$';
}

/// Returns the bare name, or the string with its quotes, at the start of the text.
[[nodiscard]] std::string_view nameAt(std::string_view text);

/// Returns a name or string without its quotes and escapes.
[[nodiscard]] std::string unquoted(std::string_view name);

/// Returns the name after the first "@" that is not in a string. Without one, returns the end of the line.
[[nodiscard]] std::string_view firstGlobalIn(std::string_view line);

/// A lexeme is a name with or without a sigil (%, @, ! or #), a string, a comment, or any other character.
class Lexer {
public:
    explicit Lexer(std::string_view text) : text_(text) {}

    /// Moves to the next lexeme. Returns false at the end of the text.
    bool next();

    [[nodiscard]] std::size_t offset() const { return begin_; }
    [[nodiscard]] std::string_view lexeme() const { return text_.substr(begin_, end_ - begin_); }
    [[nodiscard]] std::string_view rest() const { return text_.substr(end_); }
    /// The lexeme's first character, and what follows it. These are the sigil and the name if it has a sigil.
    [[nodiscard]] char first() const { return text_[begin_]; }
    [[nodiscard]] std::string_view name() const { return lexeme().substr(1); }
    /// Returns true if the lexeme is that sigil and a number, as in `!7`.
    [[nodiscard]] bool isNumbered(char sigil) const {
        return first() == sigil && !name().empty() && isAllDigits(name());
    }

private:
    std::string_view text_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

} // namespace irscope
