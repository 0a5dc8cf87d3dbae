/// Formats text and code for a terminal, with ANSI colours and escaped control characters.
#pragma once

#include "analysis/diff/rows.h"

namespace irscope::cli {

/// Returns `text` with control characters, other than tabs and line breaks, escaped as hex.
[[nodiscard]] std::string printable(std::string_view text);

enum class Style : std::uint8_t { Bold, Faint, Red, Green, Yellow, Magenta, Cyan };

class Terminal {
public:
    /// Unless `coloured` is given, uses colour if standard output is a terminal and NO_COLOR is unset.
    explicit Terminal(std::optional<bool> coloured);

    [[nodiscard]] std::string operator()(Style style, std::string_view text) const;
    /// Returns a row of code coloured by syntax, or by kind of change with changed tokens inverted.
    [[nodiscard]] std::string code(const Cell &cell) const;

private:
    bool coloured_;
};

} // namespace irscope::cli
