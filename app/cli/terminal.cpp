#include "terminal.h"

#include "base/file_names.h"
#include "syntax/tokens.h"

#include <QtGlobal>

#include <array>
#include <unistd.h>

namespace irscope::cli {
namespace {

std::string escaped(std::string_view code, std::string_view text) {
    return code.empty() ? printable(text) : "\033[" + std::string(code) + 'm' + printable(text) + "\033[0m";
}

} // namespace

std::string printable(std::string_view text) {
    std::string result;
    for (const unsigned char c : unescapeNonUtf8(std::string(text))) {
        if ((c >= ' ' && c != 0x7F) || c == '\n' || c == '\t')
            result += static_cast<char>(c);
        else
            result += {'\\', "01234567"[c >> 4], "0123456789ABCDEF"[c & 15]};
    }
    return result;
}

Terminal::Terminal(std::optional<bool> coloured)
    : coloured_(coloured.value_or(isatty(STDOUT_FILENO) && qEnvironmentVariableIsEmpty("NO_COLOR"))) {}

std::string Terminal::operator()(Style style, std::string_view text) const {
    static constexpr std::array codes = {"1", "2", "31", "32", "33", "35", "36"};
    return escaped(coloured_ ? codes.at(number(style)) : "", text);
}

std::string Terminal::code(const Cell &cell) const {
    if (!coloured_)
        return printable(cell.text());
    static constexpr std::array byKind = {"", "1;34", "", "36", "33", "32", "", "35", "2", "2"};
    static constexpr std::array byMark = {"", "33", "32", "31", "35", "35"};
    const std::vector<Token> tokens = tokenize(*cell.line);
    const std::vector<bool> changed = cell.counterpart
                                          ? changedTokens(*cell.line, *cell.counterpart, cell.isAfter)
                                          : std::vector<bool>(tokens.size());
    const std::string_view text = cell.line->text;
    std::string result;
    std::uint32_t done = cell.begin;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token &token = tokens[i];
        if (token.begin < cell.begin || token.begin >= cell.end)
            continue;
        const std::string code =
            cell.mark == LineChange::Same ? byKind.at(number(token.kind)) : byMark.at(number(cell.mark));
        result += text.substr(done, token.begin - done);
        result += escaped(changed[i] ? code + ";7" : code, text.substr(token.begin, token.length));
        done = token.begin + token.length;
    }
    return result;
}

} // namespace irscope::cli
