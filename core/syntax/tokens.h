/// Splits a line into tokens, for syntax highlighting and for marking what changed within the line.
#pragma once

#include "model/listing.h"

namespace irscope {

struct Token {
    enum class Kind : std::uint8_t {
        Plain,
        Opcode,
        Keyword,
        Type,
        Number,
        String,
        Local,
        Global,
        Metadata,
        Comment
    };

    std::uint32_t begin = 0;
    std::uint32_t length = 0;
    Kind kind = Kind::Plain;
    int reference = -1; ///< Index among the line's references.
};

/// Returns the tokens, without white space. A name is one token whatever characters it holds.
[[nodiscard]] std::vector<Token> tokenize(const Line &line);

/// Returns a flag per token of `line`, true if `other` lacks it. A value that was only renumbered is
/// unchanged. `isAfter` says whether `line` is the newer line, so that both lines get the same alignment.
[[nodiscard]] std::vector<bool> changedTokens(const Line &line, const Line &other, bool isAfter);

} // namespace irscope
