#include "base/file_names.h"

#include <string_view>

namespace irscope {
namespace {

/// The first two of the four bytes of every escape.
constexpr std::string_view escapeStart = "\xF4\x8F";

} // namespace

std::string escapeByte(unsigned char byte) {
    return std::string(escapeStart) + static_cast<char>(0xB8 | byte >> 6) +
           static_cast<char>(0x80 | (byte & 0x3F));
}

std::string unescapeNonUtf8(std::string text) {
    for (std::size_t at = 0; (at = text.find(escapeStart, at)) != std::string::npos; ++at)
        if (at + 4 <= text.size() && (text[at + 2] == '\xBA' || text[at + 2] == '\xBB'))
            text.replace(at, 4, 1, static_cast<char>((text[at + 2] & 3) << 6 | (text[at + 3] & 0x3F)));
    return text;
}

} // namespace irscope
