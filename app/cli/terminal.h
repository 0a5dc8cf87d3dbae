/// Coloured text for a terminal.
#pragma once

#include "analysis/diff/rows.h"

namespace irscope::cli {

/// Text with its control characters, other than tabs and line breaks, spelt out.
[[nodiscard]] std::string printable(std::string_view text);

class Terminal {
public:
    enum class Style : std::uint8_t { Bold, Faint, Red, Green, Yellow, Magenta, Cyan };

    /// "always", "never", or "auto": when standard output is a terminal and NO_COLOR is not set.
    explicit Terminal(const std::string &when);

    [[nodiscard]] bool isColoured() const { return coloured_; }
    [[nodiscard]] std::string operator()(Style style, std::string_view text) const;
    /// A row of code, coloured by its syntax, or by its mark with the changed tokens inverted.
    [[nodiscard]] std::string code(const Cell &cell) const;

private:
    bool coloured_;
};

} // namespace irscope::cli
