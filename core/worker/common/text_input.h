/// Converts input text to plain UTF-8, and formats errors that point to a line and column.
#pragma once

#include <string>

namespace irscope {

/// Returns UTF-8 without a byte-order mark, whose lines end with LF or CRLF.
[[nodiscard]] std::string plainText(std::string bytes);

/// Returns "NAME:LINE:COLUMN: error: CAUSE", then `text` with a caret under the column. Both count from 1.
[[nodiscard]] std::string errorAt(const std::string &name, int line, int column, const std::string &cause,
                                  std::string text);

} // namespace irscope
