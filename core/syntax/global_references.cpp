#include "syntax/global_references.h"

#include "syntax/lexer.h"

#include <utility>

namespace irscope {
namespace {

constexpr std::string_view noteStart = "; @";
constexpr std::string_view noteMiddle = " is @";
constexpr std::string_view noteEnd = " of the input";

/// Removes `prefix` and the digits after it, and returns the digits. They are empty if the prefix is missing.
std::string_view takeNumberAfter(std::string_view &text, std::string_view prefix) {
    if (!text.starts_with(prefix))
        return {};
    const std::string_view rest = text.substr(prefix.size());
    text = withoutLeading(rest, "0123456789");
    return rest.substr(0, rest.size() - text.size());
}

} // namespace

std::vector<GlobalReference> globalReferencesIn(std::string_view text) {
    using Role = GlobalReference::Role;
    std::vector<GlobalReference> references;
    Role ofNextGlobal = Role::Use;
    for (Lexer lexer(text); lexer.next();) {
        const std::string_view word = lexer.lexeme();
        if ((word == "define" || word == "declare") && !lexer.rest().starts_with(':'))
            ofNextGlobal = word == "define" ? Role::Definition : Role::Declaration;
        const char sigil = lexer.first();
        if (sigil != '@' && !lexer.isNumbered('!') && !lexer.isNumbered('#'))
            continue;
        const Role role = sigil == '@' ? std::exchange(ofNextGlobal, Role::Use) : Role::Use;
        const bool isAssigned = withoutLeading(lexer.rest(), " \t").starts_with('=');
        references.push_back({sigil, unquoted(lexer.name()), lexer.isNumbered(sigil),
                              isAssigned ? Role::Declaration : role, lexer.offset()});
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
        const std::string_view number = takeNumberAfter(line, noteStart);
        const std::string_view origin = takeNumberAfter(line, noteMiddle);
        if (!number.empty() && !origin.empty() && line.starts_with(noteEnd))
            notes.emplace(number, origin);
    }
    return notes;
}

} // namespace irscope
