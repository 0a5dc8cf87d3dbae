#include "model/input.h"

#include "model/protocol.h"

#include <sstream>

namespace irscope {
namespace {

/// Enough for a licence in comments.
constexpr std::size_t openingSize = std::size_t{1} << 16;

/// The ASCII in the start of a text, which leaves out byte-order marks and the other half of UTF-16.
std::istringstream openingOf(std::string_view bytes) {
    std::string text(bytes.substr(0, openingSize));
    std::erase_if(text, [](unsigned char c) { return c == 0 || c >= 0x80; });
    return std::istringstream(text);
}

} // namespace

bool isSpirvBinary(std::string_view bytes) {
    return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

bool isSpirvText(std::string_view bytes) {
    std::istringstream text = openingOf(bytes);
    std::string word;
    while (text >> word && word.starts_with(';'))
        std::getline(text, word);
    if (word.starts_with('%'))
        text >> word >> word;
    return word.size() > 2 && word.starts_with("Op") && word[2] >= 'A' && word[2] <= 'Z';
}

std::string declaredSpirvVersion(std::string_view bytes) {
    std::istringstream text = openingOf(bytes);
    for (std::string line; std::getline(text >> std::ws, line) && line.starts_with(';');) {
        std::istringstream comment(line.substr(1));
        std::string key;
        std::string version;
        if (comment >> key >> version && key == "Version:")
            return version;
    }
    return {};
}

Language Input::language() const {
    const bool isSpirv = format == Format::Ir ? isSpirvBinary(bytes) || isSpirvText(bytes)
                                              : format == Format::Spirv || format == Format::Glsl;
    return isSpirv ? Language::Spirv : Language::Llvm;
}

} // namespace irscope
