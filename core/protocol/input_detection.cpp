#include "protocol/input_detection.h"

#include "base/line_ends.h"
#include "protocol/request.h"

#include <algorithm>
#include <regex>
#include <sstream>
#include <utility>

namespace irscope {
namespace {

/// The number of bytes to inspect, which is enough for a licence in comments.
constexpr std::size_t openingSize = std::size_t{1} << 16;

/// Returns the ASCII characters at the start of a text, without byte-order marks or UTF-16's zero bytes.
std::istringstream openingOf(std::string_view bytes) {
    std::string text(bytes.substr(0, openingSize));
    std::ranges::replace(text, '\xA0', ' '); // The end of a no-break space.
    std::erase_if(text, [](unsigned char c) { return c == 0 || c >= 0x80; });
    return std::istringstream(withLineFeeds(std::move(text)));
}

bool isInstruction(std::string_view line) {
    return line.size() > 2 && line.starts_with("  ") &&
           (line[2] == '%' || (line[2] >= 'a' && line[2] <= 'z'));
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

bool isMachineIr(std::string_view bytes) {
    // Callers ask often, and most inputs are told apart by their first character.
    if (const std::size_t first = bytes.find_first_of("#-;dts@%B");
        first == bytes.npos || (bytes[first] != '#' && bytes[first] != '-'))
        return false;
    std::istringstream text = openingOf(bytes);
    std::string word;
    while (text >> word && word.starts_with('#'))
        std::getline(text, word);
    return word == "---" && text >> word && (word == "|" || word == "name:");
}

bool isMlir(std::string_view bytes) {
    if (bytes.starts_with("ML\xEFR"))
        return true;
    static const std::regex start(
        R"re((builtin\.)?module( @\S+)?( attributes .*| ?\{.*)|[#!][A-Za-z_]\w* = [^!d].*|)re"
        R"re((%\S+ = )?"\w+\.[\w.]+"\(.*|[a-z_]\w*\.[\w.]+ ([a-z_"]+ )*@.*)re");
    constexpr std::size_t longestStart = 200;
    std::istringstream text = openingOf(bytes);
    std::string line;
    while (std::getline(text >> std::ws, line) && line.starts_with("//"))
        line.clear();
    return std::regex_match(line.substr(0, std::min(line.find('\r'), longestStart)), start);
}

bool startsRemark(std::string_view line) {
    return std::ranges::any_of(std::array{"--- !Passed", "--- !Missed", "--- !Analysis", "--- !Failure"},
                               [&](const char *start) { return line.starts_with(start); });
}

bool LogDetector::feed(std::string_view bytes) {
    constexpr std::size_t longestStart = 200;
    if (!std::exchange(started_, true)) {
        isWide_ = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
        isBinary_ = bytes.starts_with("BC\xC0\xDE") || isSpirvBinary(bytes) || bytes.starts_with("\177ELF") ||
                    bytes.starts_with("!<arch>");
    }
    const auto isLog = [&] { return hasRemarks_ || (banners_ > 0 && banners_ + hasOtherSigns_ > 1); };
    const auto find = [&](char c) { return bytes.data() + std::min(bytes.find(c), bytes.size()); };
    const char *lineFeed = find('\n');
    const char *carriageReturn = find('\r');
    while (!bytes.empty() && !isBinary_ && !isLog()) {
        // A bare CR ends a line too. Each kind of line end is searched for only once it has been passed.
        if (lineFeed < bytes.data())
            lineFeed = find('\n');
        if (carriageReturn < bytes.data())
            carriageReturn = find('\r');
        const std::size_t end = std::min(lineFeed, carriageReturn) - bytes.data();
        // Skip instructions: they are most of any module, and never indicate a log.
        if (isWide_ || !line_.empty() || end == bytes.size() || !isInstruction(bytes))
            line_ += bytes.substr(0, std::min(end, longestStart - line_.size()));
        if (end < bytes.size() && !line_.empty())
            endLine();
        bytes.remove_prefix(std::min(end + 1, bytes.size()));
    }
    return isLog();
}

void LogDetector::endLine() {
    // Keep only ASCII, which drops byte-order marks and UTF-16's zero bytes.
    const auto isOther = [](unsigned char c) { return c == 0 || c >= 0x80; };
    if (std::ranges::count_if(line_, isOther) > 0) {
        std::ranges::replace(line_, '\xA0', ' '); // The end of a no-break space.
        std::erase_if(line_, isOther);
    }
    // A terminal's escape sequences, such as those that set a colour, end with a letter.
    for (std::size_t at = 0; (at = line_.find("\x1b[", at)) != std::string::npos;)
        line_.erase(at, std::min(line_.find_first_not_of("0123456789;?", at + 2), line_.size()) + 1 - at);
    const std::string_view line = line_;
    hasRemarks_ |= !line.empty() && !std::exchange(hasLine_, true) && startsRemark(line);
    const std::string_view text = line.substr(std::min(line.find_first_not_of(";# \t"), line.size()));
    banners_ += text.starts_with("*** IR Dump ") || text.starts_with("*** IR Pass ") ||
                text.starts_with("*** Dump of ") || line.starts_with(mlirBanner) || isSpirvBanner(line);
    const auto has = [&](std::string_view words) { return line.find(words) != std::string_view::npos; };
    const bool mayBeMessage = text.size() == line.size() && !line.starts_with('@') &&
                              !line.starts_with('!') && !line.starts_with("//") && !has("; preds = ");
    hasOtherSigns_ |= line.starts_with("# Machine code for function ") || line.starts_with("; Loop:") ||
                      (line.starts_with(mlirBanner) && has(" Failed ")) ||
                      (mayBeMessage && (has("Stack dump:") || has("LLVM ERROR: ") || has("warning: ") ||
                                        has("remark: ") || has("error: ")));
    line_.clear();
}

Capabilities Input::capabilities() const {
    return isLog()                                      ? logCapabilities
           : isMlir()                                   ? mlirCapabilities
           : format == Format::Ir && isMachineIr(bytes) ? machineIrCapabilities
                                                        : allCapabilities;
}

Language Input::language() const {
    if (isMlir())
        return Language::Mlir;
    const bool isSpirv = format == Format::Ir ? isSpirvBinary(bytes) || isSpirvText(bytes)
                                              : format == Format::Spirv || format == Format::Glsl ||
                                                    format == Format::Hlsl || format == Format::Slang;
    return isSpirv ? Language::Spirv : Language::Llvm;
}

} // namespace irscope
