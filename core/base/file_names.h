/// Carries file names that are not UTF-8 through Qt's strings, JSON and the settings without loss.
///
/// A file name on Linux is any bytes, but Qt 6 replaces those that are not UTF-8. So each such byte is
/// escaped as one private-use character, U+10FE00 plus its value, where a name enters the program. It is
/// unescaped where the name goes to the system, to another program or to the terminal.
#pragma once

#include <string>

namespace irscope {

/// Returns the UTF-8 escape character for a byte from 0x80 up. `escapeNonUtf8` escapes a whole name.
[[nodiscard]] std::string escapeByte(unsigned char byte);

/// Turns each escape character back into its byte.
[[nodiscard]] std::string unescapeNonUtf8(std::string text);

} // namespace irscope
