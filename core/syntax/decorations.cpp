#include "syntax/decorations.h"

#include "base/one_of.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <array>

namespace irscope {
namespace {

using Kind = Decoration::Kind;

constexpr auto attributeNames = std::to_array<std::string_view>(
    {"alignstack",     "allocalign",     "allocptr",        "captures",
     "dead_on_return", "dead_on_unwind", "dereferenceable", "dereferenceable_or_null",
     "immarg",         "initializes",    "inreg",           "nest",
     "noalias",        "nocapture",      "noext",           "nofpclass",
     "nofree",         "nonnull",        "noundef",         "range",
     "readnone",       "readonly",       "returned",        "signext",
     "swiftasync",     "swifterror",     "swiftself",       "writable",
     "writeonly",      "zeroext"});
static_assert(std::ranges::is_sorted(attributeNames));

/// Returns the length of the parenthesized text at the start, or 0.
std::size_t lengthOfParentheses(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; text.starts_with('(') && at < text.size(); ++at) {
        depth += (text[at] == '(') - (text[at] == ')');
        if (depth == 0)
            return at + 1;
    }
    return 0;
}

/// Returns the length of a space and a number, with that sigil, at the start of the text, or 0.
std::size_t lengthOfNumber(std::string_view text, std::string_view spaceAndSigil) {
    if (!text.starts_with(spaceAndSigil))
        return 0;
    const std::size_t length =
        text.size() - withoutLeading(text.substr(spaceAndSigil.size()), "0123456789").size();
    return length > spaceAndSigil.size() ? length : 0;
}

} // namespace

std::vector<Decoration> decorationsIn(const Line &line) {
    std::vector<Decoration> found;
    if (line.language == Language::Mlir)
        for (const Reference &reference : line.references)
            if (line.textOf(reference).starts_with("loc(") && reference.begin > 0 &&
                line.text[reference.begin - 1] == ' ')
                found.push_back({Kind::DebugInfo, reference.begin - 1, reference.begin + reference.length});
    const bool isLlvm = line.language == Language::Llvm;
    if ((!isLlvm && line.language != Language::Machine) ||
        (line.kind != LineKind::Instruction && line.kind != LineKind::Header))
        return found;
    const std::string_view text = line.text;
    // Most instructions can only have attachments, so the text before these need not be split.
    const auto special = std::ranges::find_if(
        text, [](char c) { return c == '(' || c == '!' || c == '#' || c == ';' || c == '"'; });
    if (special == text.end())
        return found;
    const std::size_t start =
        isLlvm && line.kind == LineKind::Instruction && *special == '!' ? special - text.begin() : 0;
    bool isSignature = false;
    int depth = 0;
    int position = 0;
    for (Lexer lexer(text.substr(start)); lexer.next();) {
        const std::string_view word = lexer.lexeme();
        const std::size_t at = start + lexer.offset();
        if (!found.empty() && at < found.back().end)
            continue;
        depth += (word == "(") - (word == ")");
        position += depth == 1 && (word == "(" || word == ",");
        isSignature |= isLlvm && isOneOf(word, {"call", "invoke", "callbr", "define", "declare"});
        // Machine IR repeats an instruction's location in a comment.
        if (!isLlvm && line.kind == LineKind::Instruction && word[0] == ';' &&
            lengthOfNumber(word.substr(std::min(word.rfind(':'), word.size())), ":") > 0)
            found.push_back({Kind::DebugInfo, at, at + word.size()});
        if (at < 2 || word.size() < 2 || (text[at - 1] != ' ' && text[at - 1] != '('))
            continue;
        const std::size_t end = at + word.size();
        const std::size_t withComma = at - 1 - (text[at - 2] == ',');
        if ((word[0] == '!' && !isDigit(word[1]) && word[1] != '"') || word == "debug-location") {
            const bool isDebug = word == "!dbg" || word == "!DIAssignID" || word == "debug-location";
            if (const std::size_t length = lengthOfNumber(lexer.rest(), " !"))
                found.push_back({isDebug ? Kind::DebugInfo : Kind::Attachment, withComma, end + length});
        } else if (word == "debug-instr-number") {
            found.push_back({Kind::DebugInfo, withComma, end + lengthOfNumber(lexer.rest(), " ")});
        } else if (isLlvm && lexer.isNumbered('#')) {
            found.push_back({Kind::Group, at - 1, end});
        } else if (isSignature && word == "align" && (depth > 0 || position == 0)) {
            // After the parameters, it is the alignment of the function's code.
            found.push_back({Kind::Attribute, at - 1, end + lengthOfNumber(lexer.rest(), " "), position});
        } else if (isSignature && std::ranges::binary_search(attributeNames, word)) {
            found.push_back({Kind::Attribute, at - 1, end + lengthOfParentheses(lexer.rest()), position});
        }
    }
    return found;
}

bool isDebugRecord(const Line &line) {
    if (line.kind != LineKind::Comment || line.language != Language::Assembly)
        return line.kind == LineKind::Debug;
    return startsWithAny(withoutLeading(line.text, " #/;@"),
                         {".loc ", ".cv_loc ", ".file ", "DEBUG_VALUE:", "DEBUG_LABEL:"});
}

std::vector<std::string_view> attributesInGroup(std::string_view definition) {
    std::vector<std::string_view> attributes;
    int depth = 0;
    std::size_t begin = definition.npos;
    for (Lexer lexer(definition); lexer.next();) {
        depth += (lexer.first() == '(' || lexer.first() == '{') - (lexer.first() == ')');
        if (depth != 1 || lexer.first() != ' ')
            continue;
        if (begin != definition.npos)
            attributes.push_back(definition.substr(begin, lexer.offset() - begin));
        begin = lexer.offset() + 1;
    }
    return attributes;
}

} // namespace irscope
