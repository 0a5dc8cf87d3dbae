/// Splits a line into tokens, for colouring it and for marking what changed within it.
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

/// White space is in no token. A name is one token whatever characters it holds.
[[nodiscard]] std::vector<Token> tokenize(const Line &line);

/// For each token of `line`, whether `other` lacks it. A value that was only renumbered counts as the same.
/// `isAfter` says which of the two `line` is, so that both get the same alignment.
[[nodiscard]] std::vector<bool> changedTokens(const Line &line, const Line &other, bool isAfter);

} // namespace irscope
