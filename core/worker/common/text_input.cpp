#include "worker/common/text_input.h"

#include "base/line_ends.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace irscope {

std::string plainText(std::string bytes) {
    const llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
    if (std::string converted;
        llvm::hasUTF16ByteOrderMark(raw) && llvm::convertUTF16ToUTF8String(raw, converted))
        bytes = std::move(converted);
    else if (bytes.starts_with("\xEF\xBB\xBF"))
        bytes.erase(0, 3);
    return withLineFeeds(std::move(bytes));
}

std::string errorAt(const std::string &name, int line, int column, const std::string &cause,
                    std::string text) {
    if (line < 1)
        return name + ": error: " + cause;
    constexpr std::size_t context = 100;
    std::size_t caret = std::min<std::size_t>(std::max(column, 1) - 1, text.size());
    if (text.size() > caret + context)
        text.replace(caret + context, std::string::npos, "...");
    if (caret > context) {
        text.replace(0, caret - context, "...");
        caret = context + 3;
    }
    std::ranges::replace(text, '\t', ' ');
    std::erase(text, '\r');
    // A character of several bytes takes one column.
    const auto indent =
        std::ranges::count_if(text.substr(0, caret), [](char c) { return (c & 0xC0) != 0x80; });
    const char *hint = text.find("\xC2\xA0") == std::string::npos
                           ? ""
                           : "\nThis line has no-break spaces, as text copied from a web page does. Replace "
                             "them with plain spaces.";
    return name + ':' + std::to_string(line) + ':' + std::to_string(column) + ": error: " + cause + '\n' +
           text + '\n' + std::string(indent, ' ') + '^' + hint;
}

} // namespace irscope
