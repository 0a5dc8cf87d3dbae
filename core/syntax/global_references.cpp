#include "syntax/global_references.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

namespace irscope {
namespace {

constexpr std::string_view noteStart = "; @";
constexpr std::string_view noteMiddle = " is @";
constexpr std::string_view noteEnd = " of the input";

bool isDigit(unsigned char c) {
    return c >= '0' && c <= '9';
}

bool isInName(unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_' || c == '$';
}

std::string_view take(std::string_view &text, bool (*belongs)(unsigned char)) {
    const std::string_view taken = text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
    text.remove_prefix(taken.size());
    return taken;
}

bool consume(std::string_view &text, std::string_view start) {
    const bool found = text.starts_with(start);
    text.remove_prefix(found ? start.size() : 0);
    return found;
}

/// Returns the text before the next `end`, and consumes both.
std::string_view takeThrough(std::string_view &text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::string unescaped(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        unsigned char byte = 0;
        if (consume(text, "\\\\")) {
            plain += '\\';
        } else if (text.size() >= 3 && text[0] == '\\' &&
                   std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr == &text[1] + 2) {
            plain += static_cast<char>(byte);
            text.remove_prefix(3);
        } else {
            plain += text.front();
            text.remove_prefix(1);
        }
    }
    return plain;
}

} // namespace

std::vector<GlobalReference> globalReferencesIn(std::string_view text) {
    std::vector<GlobalReference> references;
    GlobalReference::Role ofNextGlobal = GlobalReference::Role::Use;
    for (std::string_view rest = text; !rest.empty();) {
        if (const std::string_view word = take(rest, isInName); !word.empty()) {
            if ((word == "define" || word == "declare") && !rest.starts_with(':'))
                ofNextGlobal =
                    word == "define" ? GlobalReference::Role::Definition : GlobalReference::Role::Declaration;
            continue;
        }
        GlobalReference ref{.sigil = rest.front(), .offset = text.size() - rest.size()};
        rest.remove_prefix(1);
        if (ref.sigil == '"' || ref.sigil == ';')
            takeThrough(rest, ref.sigil == '"' ? '"' : '\n');
        if (std::string_view("@!#%$").find(ref.sigil) == std::string_view::npos)
            continue;
        const bool quoted = consume(rest, "\"");
        ref.name = quoted ? unescaped(takeThrough(rest, '"')) : std::string(take(rest, isInName));
        ref.numbered = !quoted && !ref.name.empty() && std::ranges::all_of(ref.name, isDigit);
        if (ref.sigil == '@')
            ref.role = std::exchange(ofNextGlobal, GlobalReference::Role::Use);
        else if (!ref.numbered || ref.sigil == '%' || ref.sigil == '$')
            continue;
        take(rest, [](unsigned char c) { return c == ' ' || c == '\t'; });
        if (rest.starts_with('='))
            ref.role = GlobalReference::Role::Declaration;
        references.push_back(std::move(ref));
    }
    return references;
}

std::string originNote(const std::string &number, const std::string &numberInInput) {
    return std::string(noteStart).append(number).append(noteMiddle).append(numberInInput).append(noteEnd);
}

std::map<std::string, std::string> originNotesIn(std::string_view text) {
    std::map<std::string, std::string> notes;
    while (!text.empty()) {
        std::string_view line = takeThrough(text, '\n');
        const std::string_view number = consume(line, noteStart) ? take(line, isDigit) : "";
        const std::string_view origin = consume(line, noteMiddle) ? take(line, isDigit) : "";
        if (!number.empty() && !origin.empty() && line.starts_with(noteEnd))
            notes.emplace(number, origin);
    }
    return notes;
}

} // namespace irscope
